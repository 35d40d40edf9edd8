import { clamp } from '../../src/asset/numbers';
import { cameraKeys } from '../scene/cameraKeys';
import type { Orbit } from '../scene/orbit';
import type { KeyBinding } from '../shell/keys';
import { MAX_BRUSH_SIZE, type Mode, MODES, type Settings } from './settings';
import type { ObjectActions } from './useObjects';

interface Editing {
  settings: Settings;
  hasBrush: boolean;
  actions: ObjectActions;
  orbit: () => Orbit | undefined;
  change: (changes: Partial<Settings>) => void;
  /** Turns the selection, or the object that is about to be placed. */
  turn: ObjectActions['turn'];
  escape: () => void;
}

export function keysOf({ settings, hasBrush, actions, orbit, change, turn, escape }: Editing): KeyBinding[] {
  const { mode } = settings;
  const withoutSelection = (mode !== 'select' || actions.selected.length === 0) && 'Select an object first.';
  return [
    { keys: ['Drag'], label: 'Use the tool' },
    { keys: ['Right drag'], label: 'Orbit' },
    { keys: ['Middle drag', 'Shift+Right drag'], label: 'Pan' },
    ...cameraKeys(orbit).filter(({ keys: [key] }) => !/drag/i.test(key)),
    ...Object.entries(MODES).map(([name, { label, key }]) => ({
      keys: [key],
      label,
      run: () => change({ mode: name as Mode }),
    })),
    {
      keys: [',', '.'],
      label: 'Smaller, larger brush',
      run: (key) => change({ size: clamp(settings.size + (key === ',' ? -2 : 2), 1, MAX_BRUSH_SIZE) }),
      whyNot: !hasBrush && 'Choose a brush first.',
    },
    {
      keys: ['R', 'Shift+R'],
      label: 'Turn left, right',
      run: (key) => turn(key === 'R' ? 1 : -1),
      whyNot: mode !== 'place' && withoutSelection,
    },
    { keys: ['Delete', 'Backspace'], label: 'Delete', run: actions.remove, whyNot: withoutSelection },
    {
      keys: ['Shift+U'],
      label: 'Move to the other floor',
      run: actions.toOtherFloor ?? (() => undefined),
      whyNot: actions.toOtherFloor ? withoutSelection : 'The map has one floor.',
    },
    { keys: ['Ctrl+C', 'X', 'V', 'D', 'A'], label: 'Copy, cut, paste, duplicate, select all' },
    { keys: ['Escape'], label: 'Cancel, or go back to selecting', run: escape },
  ];
}
