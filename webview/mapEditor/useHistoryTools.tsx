import { useEffect, useState } from 'preact/hooks';
import type { HistoryAction, HistoryState } from '../../src/homm5/mapEditor/messages';
import { ToolButton } from '../shell/controls';
import type { IconName } from '../shell/icons';
import type { ToolGroups } from '../shell/Toolbar';
import { callEditor, useEditorEvent } from './link';

const BUTTONS: { action: HistoryAction; label: string; icon: IconName; shortcut: string }[] = [
  { action: 'undo', label: 'Undo', icon: 'discard', shortcut: 'Ctrl+Z' },
  { action: 'redo', label: 'Redo', icon: 'redo', shortcut: 'Ctrl+Shift+Z' },
  { action: 'save', label: 'Save', icon: 'save', shortcut: 'Ctrl+S' },
];

/** Buttons for VS Code's own undo, redo and save. */
export function useHistoryTools(): ToolGroups {
  const [history, setHistory] = useState<HistoryState>();
  useEditorEvent('historyChanged', setHistory);
  useEffect(() => void callEditor('history', undefined).then(setHistory), []);
  const tools = BUTTONS.map(({ action, ...look }) => (
    <ToolButton
      key={action}
      {...look}
      disabled={!history?.[action]}
      onClick={() => void callEditor('runHistory', action)}
    />
  ));
  return [{ name: 'history', priority: 4, tools }];
}
