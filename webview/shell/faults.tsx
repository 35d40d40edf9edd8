// What the page shows when its own code fails, so that the view is never blank and no click goes unanswered.
import type { ComponentChildren } from 'preact';
import { useErrorBoundary, useLayoutEffect, useState } from 'preact/hooks';
import { AssetError, type Diagnostic, toDiagnostic } from '../../src/asset/diagnostics';
import { isAbort, reportFault } from './host';
import { FailureCard } from './messages';
import { setPageState } from './pageState';

/** Tells the host of the page's own mistakes. A call that the host refused is none. */
export function reportUncaught(): void {
  window.addEventListener('error', ({ message }) => {
    if (!message.startsWith('ResizeObserver loop')) reportFault(message);
  });
  window.addEventListener('unhandledrejection', ({ reason }) => {
    if (!isAbort(reason) && !(reason instanceof AssetError)) reportFault(String(reason));
  });
}

export function FaultBoundary({ children }: { children: ComponentChildren }): ComponentChildren {
  const [error] = useErrorBoundary((thrown: unknown) => {
    reportFault(String(thrown));
    setPageState('error');
  }) as [unknown, unknown];
  if (error === undefined) return children;
  return (
    <div class="cover">
      <FailureCard failure={toDiagnostic(error)} />
    </div>
  );
}

/** The last failure that nothing else handled, until `load` changes. */
export function useFailedAction(load: unknown): Diagnostic[] {
  const [failed, setFailed] = useState<Diagnostic[]>([]);
  // At once: a later clean-up would wipe a failure of the new load.
  useLayoutEffect(() => {
    const show = ({ reason }: PromiseRejectionEvent): void => {
      if (!isAbort(reason)) setFailed([{ ...toDiagnostic(reason), severity: 'warning' }]);
    };
    window.addEventListener('unhandledrejection', show);
    return () => {
      window.removeEventListener('unhandledrejection', show);
      setFailed((before) => (before.length > 0 ? [] : before));
    };
  }, [load]);
  return failed;
}
