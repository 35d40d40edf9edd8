import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { useShellEvent } from './host';

/**
 * Runs `load`, which must not reject, at the start, whenever the file changes, and when the result is called. Changes
 * during a load are answered by one more load after it, so a file that is written without pause still gets drawn, and
 * its last version always is.
 */
export function useLoading(load: () => Promise<void>): () => void {
  const latest = useRef(load);
  latest.current = load;
  const [reload] = useState(() => {
    let [isRunning, isStale] = [false, false];
    const drain = async (): Promise<void> => {
      isRunning = true;
      while (isStale) {
        isStale = false;
        await latest.current();
      }
      isRunning = false;
    };
    return (): void => {
      isStale = true;
      if (!isRunning) void drain();
    };
  });
  useLayoutEffect(reload, [reload]);
  useShellEvent('fileChanged', reload);
  return reload;
}
