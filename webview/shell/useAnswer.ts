import { useEffect, useState } from 'preact/hooks';

/**
 * Asks whenever one of `inputs` changes, or once `ask` is given. The last answer stays until the next arrives, so that
 * nothing flickers. A failure drops it, and is shown in the banner.
 */
export function useAnswer<Answer>(
  ask: ((options: { signal: AbortSignal }) => Promise<Answer>) | false | null | undefined,
  inputs: readonly unknown[],
): Answer | undefined {
  const [answer, setAnswer] = useState<Answer>();
  useEffect(() => {
    if (!ask) return undefined;
    const stop = new AbortController();
    void ask(stop).then(setAnswer, (error: unknown) => {
      if (!stop.signal.aborted) setAnswer(undefined);
      throw error;
    });
    return () => stop.abort();
    // eslint-disable-next-line react-hooks/exhaustive-deps -- The caller lists what `ask` reads.
  }, [!ask, ...inputs]);
  return answer;
}
