import { useCallback, useMemo, useReducer, useState } from 'preact/hooks';
import { type Diagnostic, toDiagnostic } from '../../src/asset/diagnostics';
import { useLoading } from '../shell/useLoading';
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
  useLoading(() =>
    call('size', undefined).then((size) => {
      store.invalidate();
      setState(({ version }) => ({ size, version: version + 1 }));
    }, fail),
  );
  return { ...state, store };
}
