import '@vscode/codicons/dist/codicon.css';
import './shell.css';
import { type ComponentChild, render } from 'preact';
import { isAbort, reportFault } from './host';

/** Each viewer's entry point calls this once. */
export function startPage(page: ComponentChild): void {
  window.addEventListener('error', ({ message }) => {
    if (!message.startsWith('ResizeObserver loop')) reportFault(message);
  });
  window.addEventListener('unhandledrejection', ({ reason }) => {
    if (!isAbort(reason)) reportFault(String(reason));
  });
  render(page, document.body.appendChild(Object.assign(document.createElement('div'), { id: 'page' })));
}

/** `ready` is set only after the frame is drawn. The mark is for the benchmark and the profiler. */
export function setPageState(state: 'loading' | 'ready' | 'error'): void {
  if (document.body.dataset.state !== state) performance.mark(state);
  document.body.dataset.state = state;
}

/** Notes that a coarse picture is on screen while the page is still loading. */
export function markPicture(): void {
  performance.mark('picture');
}
