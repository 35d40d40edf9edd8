// The selection, and what keys and buttons do to it.
import { useEffect, useMemo, useRef } from 'preact/hooks';
import { countOf } from '../../src/asset/description';
import { toDiagnostic } from '../../src/asset/diagnostics';
import type { Command } from '../../src/homm5/mapEditor/messages';
import { TILE_SIZE } from '../../src/homm5/terrain/terrain';
import type { PlacedObject } from '../../src/homm5/viewer/messages';
import { latinKey } from '../shell/keys';
import { useSavedState } from '../shell/savedState';
import type { MapState } from '../terrain/useMap';
import { commitMove, type Workplace } from './gestures';
import { callEditor } from './link';

const QUARTER_TURN = Math.PI / 2;

export interface ObjectActions {
  /** Only objects of the floor on view. */
  selected: readonly number[];
  select: (indices: readonly number[]) => void;
  change: (how: (object: PlacedObject) => Partial<PlacedObject>) => void;
  /** By quarters, counter-clockwise. */
  turn: (quarters: number) => void;
  duplicate: () => void;
  remove: () => void;
  /** Absent on a map with one floor. */
  toOtherFloor?: () => void;
}

/** From a quarter turn, or from between two, to the next. */
export function turned(rotation: number, quarters: number): number {
  const now = rotation / QUARTER_TURN;
  return (quarters > 0 ? Math.floor(now + 0.01) + quarters : Math.ceil(now - 0.01) + quarters) * QUARTER_TURN;
}

/** @param onAdd The user is about to see new objects, selected. */
export function useObjects(
  { map, stageRef, setFloor }: MapState,
  place: Workplace | undefined,
  onAdd: () => void,
): ObjectActions {
  const [saved, setSaved] = useSavedState('selected', { version: '', indices: [] as readonly number[] });
  const floor = map?.land.ground.floor;
  const isHere = (index: number): boolean => map?.content?.objects[index]?.floor === floor && floor !== undefined;
  const key = saved.version === map?.contentVersion ? saved.indices.filter(isHere).join() : '';
  const selected = useMemo(() => (key === '' ? [] : key.split(',').map(Number)), [key]);
  const select = (indices: readonly number[]): void => setSaved({ version: map?.contentVersion ?? '', indices });

  const change: ObjectActions['change'] = (how) => {
    if (!place || selected.length === 0) return;
    const originals = selected.map((index): [number, PlacedObject] => [index, place.content.objects[index]!]);
    void commitMove(
      place,
      originals.map(([index, object]) => [index, { ...object, ...how(object) }]),
      originals,
    );
  };
  const add = async (command: Command): Promise<void> => {
    const outcome = await place?.link.perform(command);
    if (!outcome) return;
    onAdd();
    select(outcome.objects.map(([index]) => index));
  };
  const attempt = (action: () => Promise<void>): void =>
    void action().catch((error: unknown) => place?.link.tell(toDiagnostic(error).message));
  const remove = (): void => void (selected.length > 0 && place?.link.perform({ kind: 'delete', indices: selected }));
  const duplicate = (): void =>
    attempt(async () => {
      const [x, y] = place?.content.objects[selected[0]]?.position.map(Math.round) ?? [];
      if (floor && x !== undefined)
        await add({
          kind: 'paste',
          text: await callEditor('textOf', selected),
          floor,
          x: x > 0 ? x - 1 : x + 1,
          y: y > 0 ? y - 1 : y + 1,
        });
    });
  const copy = async (): Promise<void> => {
    if (selected.length === 0) return;
    await callEditor('writeClipboard', await callEditor('textOf', selected));
    place?.link.tell(`Copied ${countOf(selected.length, 'object')}.`);
  };
  /** Under the cursor, or else in the middle of the view. */
  const paste = async (text: string): Promise<void> => {
    const { x, y } = place?.scene.spot ?? stageRef.current!.orbit.target.clone().divideScalar(TILE_SIZE);
    if (floor) await add({ kind: 'paste', text, floor, x: Math.floor(x), y: Math.floor(y) });
  };

  const withControl = useRef<Partial<Record<string, () => void>>>({});
  withControl.current = {
    a: () => select([...(map?.content?.objects.keys() ?? [])]),
    c: () => attempt(copy),
    x: () => attempt(() => copy().then(remove)),
    d: duplicate,
  };
  const latestPaste = useRef(paste);
  latestPaste.current = paste;
  useEffect(() => {
    const isTyping = ({ target }: Event): boolean =>
      target instanceof Element && target.matches('input[type=text], input[type=search]');
    // The event brings the text without the permission that reading the clipboard needs in a browser.
    const onPaste = (event: ClipboardEvent): void =>
      void (isTyping(event) || latestPaste.current(event.clipboardData?.getData('text') ?? ''));
    const onKeyDown = (event: KeyboardEvent): void => {
      const isPlain = (event.ctrlKey || event.metaKey) && !event.shiftKey && !event.altKey;
      const run = isPlain && !isTyping(event) ? withControl.current[latinKey(event).toLowerCase()] : undefined;
      if (!run) return;
      event.preventDefault();
      event.stopPropagation(); // VS Code listens on the window, and would run its own command too.
      run();
    };
    const stop = new AbortController();
    document.addEventListener('keydown', onKeyDown, stop);
    document.addEventListener('paste', onPaste, stop);
    return () => stop.abort();
  }, []);

  const otherFloor = map?.floors.find((one) => one !== floor);
  return {
    selected,
    select,
    change,
    turn: (quarters) => change(({ rotation }) => ({ rotation: turned(rotation, quarters) })),
    duplicate,
    remove,
    toOtherFloor:
      otherFloor &&
      (() => {
        change(() => ({ floor: otherFloor }));
        setFloor(otherFloor);
      }),
  };
}
