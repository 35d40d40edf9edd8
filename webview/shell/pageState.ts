/** `ready` is set only after the frame is drawn. The mark is for the benchmark and the profiler. */
export function setPageState(state: 'loading' | 'ready' | 'error'): void {
  if (document.body.dataset.state !== state) performance.mark(state);
  document.body.dataset.state = state;
}

/** Notes that a coarse picture is on screen while the page is still loading. */
export function markPicture(): void {
  performance.mark('picture');
  document.body.classList.add('has-picture');
}
