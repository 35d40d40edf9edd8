import './shell.css';
import { type ComponentChild, h, render } from 'preact';
import { FaultBoundary, reportUncaught } from './faults';

/** Each viewer's entry point calls this once. */
export function startPage(page: ComponentChild): void {
  reportUncaught();
  const root = document.body.appendChild(Object.assign(document.createElement('div'), { id: 'page' }));
  render(h(FaultBoundary, { children: page }), root);
}
