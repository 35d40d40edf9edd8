import { useEffect, useState } from 'preact/hooks';
import type { EditorJobs } from '../../src/homm5/mapEditor/messages';
import { callEditor } from './link';

/** The worker's answer, asked for again when `version` changes. The last one stays until the next arrives. */
export function useAnswer<Name extends 'palette' | 'fields' | 'startFaults'>(
  job: Name,
  params: EditorJobs[Name]['params'],
  version: unknown,
): EditorJobs[Name]['result'] | undefined {
  const [answer, setAnswer] = useState<EditorJobs[Name]['result']>();
  useEffect(() => {
    const stop = new AbortController();
    const fail = (error: unknown): never => {
      if (!stop.signal.aborted) setAnswer(undefined);
      throw error;
    };
    if (version !== undefined) void callEditor(job, params as never, stop).then(setAnswer, fail);
    return () => stop.abort();
  }, [job, params, version]);
  return answer;
}
