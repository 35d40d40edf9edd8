import './mapEditor.css';
import type { VNode } from 'preact';
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { layerLook, type Liquid } from '../../src/homm5/ground/look';
import { Icon } from '../shell/controls';
import { loadState, saveState, useSavedState } from '../shell/savedState';
import { startPage } from '../shell/start';
import { useAnswer } from '../shell/useAnswer';
import { MapFrame } from '../terrain/MapFrame';
import { DEFAULT_OPTIONS } from '../terrain/options';
import { type Gesture, showBrush, startBox, startDrag, startStroke, tileAt, type Workplace } from './gestures';
import { keysOf } from './keys';
import { callEditor } from './link';
import { BrushPanel } from './panels/BrushPanel';
import { MapPanel } from './panels/MapPanel';
import { ObjectPalette } from './panels/ObjectPalette';
import { SelectionPanel } from './panels/SelectionPanel';
import { brushOf, DEFAULT_SETTINGS, type Mode, MODES, type Settings } from './settings';
import { useDocument } from './useDocument';
import { useGhost } from './useGhost';
import { useHistoryTools } from './useHistoryTools';
import { useObjects } from './useObjects';

const NOTHING: readonly number[] = [];

function Page(): VNode {
  const { state, link, revision, notice, gesture, cancelGesture } = useDocument();
  const { map, stageRef, sceneRef, loader } = state;
  const [options, setOptions] = useSavedState('options', DEFAULT_OPTIONS);
  const [saved, setSaved] = useSavedState('settings', DEFAULT_SETTINGS);
  const [isPicking, setPicking] = useState(false);
  const box = useRef<HTMLDivElement>(null);
  const historyTools = useHistoryTools();
  const { mode } = saved;
  const floor = map?.land.ground.floor;
  const scene = sceneRef.current;
  const place: Workplace | undefined =
    scene && map?.content ? { scene, land: map.land, content: map.content, link } : undefined;

  // The search goes through the game's archives, so it waits until a palette is wanted.
  const wantsPalette = useRef(false);
  wantsPalette.current ||= mode === 'place' || mode === 'tiles' || mode === 'water';
  const palette = useAnswer(map && wantsPalette.current && ((stop) => callEditor('palette', undefined, stop)), [
    map?.contentVersion,
  ]);
  const settings = useMemo((): Settings => {
    const firstOf = (liquid?: Liquid): Settings['tile'] =>
      palette?.tiles.find((tile) => layerLook(tile).liquid === liquid);
    return { ...saved, tile: saved.tile ?? firstOf(), liquid: saved.liquid ?? firstOf('water') };
  }, [saved, palette]);
  const change = (changes: Partial<Settings>): void => {
    setPicking(false);
    setSaved({ ...saved, ...changes });
  };
  const brush = brushOf(settings, floor);
  const actions = useObjects(state, place, () => change({ mode: 'select' }));
  const ghost = useGhost(place, loader, mode === 'place' ? settings.object : undefined);
  const selected = mode === 'select' ? actions.selected : NOTHING;

  const found = useRef<number>(undefined);
  useLayoutEffect(() => {
    if (stageRef.current) stageRef.current.orbit.hasTool = true;
    if (place && !gesture.current) showBrush(place, isPicking ? undefined : brush, place.scene.spot);
    if (found.current === undefined || !selected.includes(found.current)) return;
    found.current = undefined;
    scene?.frame(selected);
  });
  const find = (index: number): void => {
    const object = map?.content?.objects[index];
    found.current = index;
    actions.select([index]);
    if (object && object.floor !== floor) state.setFloor(object.floor);
  };

  const startSelecting = (at: Workplace, event: PointerEvent): Gesture => {
    const hit = at.scene.objectAt(event);
    const kept = event.shiftKey || event.ctrlKey || event.metaKey ? selected : NOTHING;
    if (hit === undefined)
      return startBox(at, event, box.current!, (inside) => actions.select([...new Set([...kept, ...inside])]));
    if (selected.includes(hit)) {
      const onClick = (): void => actions.select(kept === NOTHING ? [hit] : kept.filter((index) => index !== hit));
      return startDrag(at, event, hit, selected, onClick);
    }
    actions.select([...kept, hit]);
    return startDrag(at, event, hit, [...kept, hit], () => undefined);
  };
  const onPointerDown = (event: PointerEvent): void => {
    if (event.button !== 0 || !place || gesture.current) return;
    const spot = place.scene.point(event);
    (event.currentTarget as Element).setPointerCapture(event.pointerId);
    if (mode === 'select') gesture.current = startSelecting(place, event);
    else if (!spot) return;
    else if (mode === 'place' && !settings.object) link.tell('Choose an object in the side panel first.');
    else if (mode === 'place') ghost.put(spot, event.altKey);
    else if (mode === 'tiles' && (isPicking || event.altKey)) change({ tile: tileAt(place.land, spot) });
    else if (brush) gesture.current = startStroke(place, brush, spot);
  };
  const onPointerMove = (event?: PointerEvent): void => {
    if (!place) return;
    const spot = place.scene.point(event);
    if (event && gesture.current) return gesture.current.move(event, spot);
    showBrush(place, isPicking ? undefined : brush, spot);
    ghost.follow(spot, event?.altKey ?? false);
  };
  const onPointerUp = (event: PointerEvent): void => {
    const ended = event.button === 0 ? gesture.current : undefined;
    if (ended) gesture.current = undefined;
    ended?.release(event);
  };

  const escape = (): void => {
    if (gesture.current) cancelGesture();
    else if (mode === 'select') actions.select([]);
    else change(isPicking ? {} : { mode: 'select' });
  };
  const turn = (mode === 'place' ? ghost : actions).turn;
  const keys = keysOf({
    settings,
    hasBrush: !!brush,
    actions,
    orbit: () => stageRef.current?.orbit,
    change,
    turn,
    escape,
  });

  const panelOf = (at: Workplace): VNode => {
    if (mode === 'select') return <SelectionPanel place={at} actions={actions} revision={revision} onFind={find} />;
    if (mode === 'place')
      return (
        <ObjectPalette objects={palette?.objects} chosen={settings.object} onChoose={(object) => change({ object })} />
      );
    if (brush) {
      const onPick = (): void => setPicking(!isPicking);
      return <BrushPanel {...{ brush, floor, settings, isPicking, onPick }} onChange={change} tiles={palette?.tiles} />;
    }
    return <MapPanel version={`${map?.contentVersion} ${revision}`} link={link} />;
  };
  return (
    <MapFrame
      state={state}
      options={{
        ...options,
        showsPassability: options.showsPassability || mode === 'mask',
        showsObjects: options.showsObjects || mode === 'place',
      }}
      onChange={(changes) => setOptions({ ...options, ...changes })}
      selected={selected}
      revision={revision}
      keys={keys}
      notice={notice}
      tools={historyTools}
      panel={place ? panelOf(place) : <div />}
      panelTool={mode === 'select' ? undefined : mode}
      canvas={{
        onPointerDown,
        onPointerMove,
        onPointerUp,
        onPointerCancel: cancelGesture,
        onPointerLeave: () => onPointerMove(),
      }}
    >
      <nav class="modes flyout" aria-label="Tools">
        {Object.entries(MODES).map(([name, { label, icon, key }]) => (
          <button
            key={name}
            class="tool"
            title={`${label} (${key})`}
            aria-pressed={name === mode}
            onClick={() => change({ mode: name as Mode })}
          >
            <Icon name={icon} />
            {label}
          </button>
        ))}
      </nav>
      <div class="box" ref={box} hidden />
    </MapFrame>
  );
}

// The tools' settings are in the panel, so it starts open in a narrow editor too.
saveState('panel', loadState('panel') ?? true);
startPage(<Page />);
