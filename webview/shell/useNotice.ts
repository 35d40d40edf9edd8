import { useEffect, useState } from 'preact/hooks';
import { toDiagnostic } from '../../src/asset/diagnostics';
import { isAbort } from './host';

const NOTICE_MS = 5000;

/** A passing message, and a way to run an action so that its result or its failure becomes one. */
export function useNotice(): [notice: string | undefined, attempt: (action: () => Promise<string | void>) => void] {
  const [notice, setNotice] = useState<{ text: string }>();
  useEffect(() => {
    const timer = notice && setTimeout(() => setNotice(undefined), NOTICE_MS);
    return () => clearTimeout(timer);
  }, [notice]);
  const attempt = (action: () => Promise<string | void>): void => {
    setNotice(undefined);
    action().then(
      (text) => text && setNotice({ text }),
      (error: unknown) => isAbort(error) || setNotice({ text: toDiagnostic(error).message }),
    );
  };
  return [notice?.text, attempt];
}
