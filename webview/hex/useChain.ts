import { useEffect, useState } from 'preact/hooks';
import type { RecordRow } from '../../src/viewers/inspect/messages';
import { call } from './calls';
import type { Selection } from './selection';

/** The tree and the picture follow the cursor once it has rested this long. */
const SETTLE_MS = 80;

/** The records at the cursor, outermost first. A chosen record may have gone with a new version of the file. */
export function fetchChain({ cursor, path }: Selection, signal?: AbortSignal): Promise<RecordRow[]> {
  const atCursor = (): Promise<RecordRow[]> => call('chainAt', cursor, { signal });
  return path ? call('chainNamed', path, { signal }).catch(atCursor) : atCursor();
}

/**
 * The chain to show. It lags behind the selection, so an action fetches its own.
 * @param chosen Holds a selection that the user made here, until the host has been told of it.
 */
export function useChain(selection: Selection, version: number, chosen: { current?: Selection }): RecordRow[] {
  const [chain, setChain] = useState<RecordRow[]>([]);
  useEffect(() => {
    if (version === 0) return undefined;
    const stop = new AbortController();
    const { signal } = stop;
    let timer: number | undefined;
    fetchChain(selection, signal).then(
      (records) => {
        setChain(records);
        if (chosen.current !== selection) return;
        timer = window.setTimeout(() => {
          chosen.current = undefined;
          void call('didSelect', { chain: records });
        }, SETTLE_MS);
      },
      () => signal.aborted || setChain([]), // A file that cannot be read says so in the banner.
    );
    return () => {
      stop.abort();
      clearTimeout(timer);
    };
  }, [selection, version, chosen]);
  return chain;
}
