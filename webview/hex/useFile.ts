import { useCallback, useLayoutEffect, useMemo, useReducer, useRef, useState } from 'preact/hooks';
import { type Diagnostic, toDiagnostic } from '../../src/asset/diagnostics';
import { useShellEvent } from '../shell/host';
import { call } from './calls';
import { PageStore } from './pageStore';

export interface HexFile {
  /** Of the last version that could be opened. */
  size?: number;
  /** Counts the versions. */
  version: number;
  failure?: Diagnostic;
  store: PageStore;
}

/** The file's size and pages, which follow it as it changes. Nothing is decoded. */
export function useFile(): HexFile {
  const [state, setState] = useState<Omit<HexFile, 'store'>>({ version: 0 });
  const [, redraw] = useReducer<number, void>((count) => count + 1, 0);
  const fail = useCallback((error: unknown) => setState((before) => ({ ...before, failure: toDiagnostic(error) })), []);
  const store = useMemo(() => new PageStore(redraw, fail), [fail]);
  const latest = useRef(0);

  const load = useCallback(async () => {
    const version = ++latest.current;
    try {
      const size = await call('size', undefined);
      store.invalidate();
      setState((before) => (version > before.version ? { size, version } : before));
    } catch (error) {
      if (version === latest.current) fail(error);
    }
  }, [store, fail]);
  useLayoutEffect(() => void load(), [load]);
  useShellEvent('fileChanged', () => void load());
  return { ...state, store };
}
