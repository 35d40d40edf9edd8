import { useEffect, useState } from 'preact/hooks';
import type { TextureJobs } from '../../src/viewers/texture/messages';
import { call } from './calls';

/**
 * The worker's answer for `params`, asked for once `isDue`. The last answer stays until the next arrives, so that
 * nothing flickers.
 */
export function useAnswer<Name extends 'histogram' | 'damage' | 'block'>(
  method: Name,
  params: TextureJobs[Name]['params'] | undefined,
  isDue = true,
): TextureJobs[Name]['result'] | undefined {
  const [answer, setAnswer] = useState<TextureJobs[Name]['result']>();
  const question = params && JSON.stringify(params);
  useEffect(() => {
    if (question === undefined || !isDue) return undefined;
    const stop = new AbortController();
    // A failure here also fails the tiles, which report it.
    call(method, JSON.parse(question) as never, stop).then(
      setAnswer,
      () => stop.signal.aborted || setAnswer(undefined),
    );
    return () => stop.abort();
  }, [method, question, isDue]);
  return question === undefined ? undefined : answer;
}
