import type { EditorJobs } from '../../src/homm5/mapEditor/messages';
import { useLatestAnswer } from '../shell/useAnswer';
import { callEditor } from './link';

/** The worker's answer, asked for again when `version` changes. The last one stays until the next arrives. */
export function useAnswer<Name extends 'palette' | 'fields' | 'startFaults'>(
  job: Name,
  params: EditorJobs[Name]['params'],
  version: unknown,
): EditorJobs[Name]['result'] | undefined {
  const question = version === undefined ? undefined : JSON.stringify([params, version]);
  return useLatestAnswer(question, (options) => callEditor(job, params as never, options));
}
