import { useRef, useState } from 'preact/hooks';
import type { ByteRange } from '../../src/viewers/inspect/messages';
import { useSavedState } from '../shell/savedState';
import { call } from './calls';
import { parseHex } from './parse';

export interface FindQuery {
  text: string;
  isHex: boolean;
  matchesCase: boolean;
}

export interface Finder {
  query: FindQuery;
  setQuery(query: FindQuery): void;
  /** From 0 to 1 while a long search runs. */
  progress?: number;
  /** Gives a note for the user, if there is one. */
  find(isBackwards: boolean): Promise<string | undefined>;
  cancel(): void;
}

export function useFind(selected: ByteRange, onFound: (match: ByteRange) => void): Finder {
  const [query, saveQuery] = useSavedState<FindQuery>('find', { text: '', isHex: false, matchesCase: false });
  const [progress, setProgress] = useState<number>();
  const running = useRef<AbortController>(undefined);
  const lastMatch = useRef<number>(undefined);

  const cancel = (): void => {
    running.current?.abort();
    setProgress(undefined);
  };
  const setQuery = (next: FindQuery): void => {
    cancel();
    lastMatch.current = undefined;
    saveQuery(next);
  };
  const find = async (isBackwards: boolean): Promise<string | undefined> => {
    cancel();
    const { text, isHex, matchesCase } = query;
    const pattern = isHex ? parseHex(text) : new TextEncoder().encode(text);
    if (pattern.length === 0) return 'Type what to find first.';
    const { signal } = (running.current = new AbortController());
    // A new search may match at the cursor itself.
    const from = selected.offset + (isBackwards ? -1 : Number(lastMatch.current === selected.offset));
    const request = { pattern, from, isBackwards, ignoresCase: !isHex && !matchesCase };
    const offset = await call('find', request, { signal, report: ({ fraction }) => setProgress(fraction) }).finally(
      () => signal.aborted || setProgress(undefined),
    );
    if (offset === null) return 'No match.';
    lastMatch.current = offset;
    onFound({ offset, size: pattern.length });
    if (isBackwards ? offset <= from : offset >= from) return undefined;
    return `Continued from the ${isBackwards ? 'end' : 'start'}.`;
  };
  return { query, setQuery, progress, find, cancel };
}
