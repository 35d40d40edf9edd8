import { useEffect, useRef, useState } from 'preact/hooks';

/**
 * Asks again whenever `question` changes, unless it is undefined. The last answer stays until the next arrives, so that
 * nothing flickers. A failure drops it, and is shown in the banner.
 */
export function useLatestAnswer<Answer>(
  question: unknown,
  ask: (options: { signal: AbortSignal }) => Promise<Answer>,
): Answer | undefined {
  const [answer, setAnswer] = useState<Answer>();
  const latest = useRef(ask);
  latest.current = ask;
  useEffect(() => {
    if (question === undefined) return undefined;
    const stop = new AbortController();
    void latest.current(stop).then(setAnswer, (error: unknown) => {
      if (!stop.signal.aborted) setAnswer(undefined);
      throw error;
    });
    return () => stop.abort();
  }, [question]);
  return answer;
}
