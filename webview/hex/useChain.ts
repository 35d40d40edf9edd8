import { useEffect, useState } from 'preact/hooks';
import type { RecordRow } from '../../src/protocol/hex';
import { call } from './host';
import type { Selection } from './selection';

/** The tree and the picture follow the cursor once it has rested this long. */
const SETTLE_MS = 80;

/**
 * The records at the cursor, outermost first.
 * @param chosen Holds a selection that the user made here, until the host has been told of it.
 */
export function useChain(selection: Selection, version: number, chosen: { current?: Selection }): RecordRow[] {
  const [chain, setChain] = useState<RecordRow[]>([]);
  useEffect(() => {
    if (version === 0) return undefined;
    const { cursor, path } = selection;
    const stop = new AbortController();
    const { signal } = stop;
    const atCursor = (): Promise<RecordRow[]> => call('chainAt', cursor, { signal });
    let timer: number | undefined;
    // A chosen record may have gone with a new version of the file. A file that cannot be read says so elsewhere.
    (path ? call('chainNamed', path, { signal }).catch(atCursor) : atCursor()).then(
      (records) => {
        setChain(records);
        if (chosen.current !== selection) return;
        timer = window.setTimeout(() => {
          chosen.current = undefined;
          void call('didSelect', { chain: records });
        }, SETTLE_MS);
      },
      () => signal.aborted || setChain([]),
    );
    return () => {
      stop.abort();
      clearTimeout(timer);
    };
  }, [selection, version, chosen]);
  return chain;
}
