// VS Code keeps this state while the page is hidden and across a reload of the window.
import { useCallback, useState } from 'preact/hooks';
import { vscode } from './host';

const SAVE_DELAY_MS = 100;

const saved = vscode.getState() ?? {};
/** In a browser, VS Code stores the state only every few seconds. The session's storage has the latest at a reload. */
const storageKey = (saved.storageKey ??= `helio-${Math.random()}`) as string;
const state = { ...saved, ...(JSON.parse(sessionStorage.getItem(storageKey) ?? '{}') as typeof saved) };
let timer: number | undefined;
vscode.setState(state);

export function loadState<T>(key: string): T | undefined {
  return state[key] as T | undefined;
}

/** Cheap enough for every pointer move: the first change goes out at once, and later ones together. */
export function saveState(key: string, value: unknown): void {
  state[key] = value;
  sessionStorage.setItem(storageKey, JSON.stringify(state));
  if (timer !== undefined) return;
  vscode.setState(state);
  timer = window.setTimeout(() => {
    timer = undefined;
    vscode.setState(state);
  }, SAVE_DELAY_MS);
}

export function useSavedState<T>(key: string, initial: T): [T, (value: T) => void] {
  const [value, setValue] = useState(() => (key in state ? (state[key] as T) : initial));
  const save = useCallback(
    (next: T) => {
      saveState(key, next);
      setValue(() => next);
    },
    [key],
  );
  return [value, save];
}
