import type { TextureJobs } from '../../src/viewers/texture/messages';
import { useLatestAnswer } from '../shell/useAnswer';
import { call } from './calls';

/** The worker's answer for `params`, asked for once `isDue`. */
export function useAnswer<Name extends 'histogram' | 'damage' | 'block'>(
  method: Name,
  params: TextureJobs[Name]['params'] | undefined,
  isDue = true,
): TextureJobs[Name]['result'] | undefined {
  const question = isDue ? JSON.stringify(params) : undefined;
  const answer = useLatestAnswer(question, (options) => call(method, params as never, options));
  return params && answer;
}
