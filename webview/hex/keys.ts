import { useEffect, useRef } from 'preact/hooks';
import { type KeyBinding, latinKey } from '../shell/keys';

export interface HexActions {
  /** `key` is an arrow, a page key, Home or End. */
  move(key: string, how: { extendsSelection: boolean; isFar: boolean }): void;
  selectAll(): void;
  selectRecord(): void;
  stepRecord(isBackwards: boolean): void;
  focusGoTo(): void;
  focusFind(): void;
  find(isBackwards: boolean): void;
  copy(): void;
  save(): void;
  showInTree(): void;
  /** Stops a search, and gives the keys back to the bytes. */
  escape(): void;
}

/** What a key does that the shared key handling leaves alone: moves, and the chords of a text editor. */
function editorKey(event: KeyboardEvent, actions: HexActions): (() => void) | undefined {
  const { key, shiftKey, altKey, target } = event;
  const isChord = event.ctrlKey || event.metaKey;
  const isInControl = target instanceof Element && target.matches('input, select');
  if (altKey) return undefined;
  if (key === 'F3') return () => actions.find(shiftKey);
  if (!isInControl && (isChord ? /^(Home|End)$/ : /^(Arrow|Page|Home$|End$)/).test(key))
    return () => actions.move(key, { extendsSelection: shiftKey, isFar: isChord });
  if (!isChord || shiftKey) return undefined;
  const hasText = isInControl || getSelection()?.isCollapsed === false;
  const chords: Partial<Record<string, () => void>> = {
    f: actions.focusFind,
    g: actions.focusGoTo,
    ...(hasText ? {} : { a: actions.selectAll, c: actions.copy }),
  };
  return chords[latinKey(event).toLowerCase()];
}

export function useHexKeys(actions: HexActions): KeyBinding[] {
  const latest = useRef(actions);
  latest.current = actions;
  useEffect(() => {
    const onKeyDown = (event: KeyboardEvent): void => {
      if (event.key === 'Escape') latest.current.escape();
      const run = editorKey(event, latest.current);
      if (!run) return;
      event.preventDefault();
      event.stopPropagation(); // VS Code listens on the window, and would run its own command too.
      run();
    };
    document.addEventListener('keydown', onKeyDown);
    return () => document.removeEventListener('keydown', onKeyDown);
  }, []);
  return [
    { keys: ['ArrowLeft', 'ArrowRight', 'ArrowUp', 'ArrowDown'], label: 'Move' },
    { keys: ['PageUp', 'PageDown'], label: 'Move by a page' },
    { keys: ['Home', 'End'], label: 'Ends of the row; with Ctrl, of the file' },
    { keys: ['Shift', 'Drag'], label: 'Select' },
    { keys: ['[', ']'], label: 'Previous, next record', run: (key) => actions.stepRecord(key === '[') },
    { keys: ['R', 'Double-click'], label: 'Select the record, then its parent', run: actions.selectRecord },
    { keys: ['I'], label: 'Show the record in Inspect', run: actions.showInTree },
    { keys: ['G', 'Ctrl+G'], label: 'Go to an offset or record', run: actions.focusGoTo },
    { keys: ['F', 'Ctrl+F'], label: 'Find', run: actions.focusFind },
    { keys: ['N', 'Shift+N'], label: 'Next, previous match', run: (key) => actions.find(key !== 'N') },
    { keys: ['C', 'Ctrl+C'], label: 'Copy as hex', run: actions.copy },
    { keys: ['S'], label: 'Save the bytes', run: actions.save },
  ];
}
