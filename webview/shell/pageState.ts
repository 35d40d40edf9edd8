import { callShell } from './host';

/** A loading page is kept unpainted for a moment, until this. The host's status bar waits for it after every load. */
function unveil(): void {
  document.body.classList.add('has-drawn');
  void callShell('drawn', undefined);
}

/** `ready` is set only after the frame is drawn. The mark is for the benchmark and the profiler. */
export function setPageState(state: 'ready' | 'error'): void {
  if (document.body.dataset.state !== state) performance.mark(state);
  document.body.dataset.state = state;
  unveil();
}

/** Notes that a coarse picture is on screen while the page is still loading. */
export function markPicture(): void {
  performance.mark('picture');
  unveil();
}
