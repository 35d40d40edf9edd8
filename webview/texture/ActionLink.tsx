import type { VNode } from 'preact';
import type { Action } from './actions';

export function ActionLink({ action, text }: { action: Action; text: string }): VNode {
  return (
    <button class="link" title={`${action.label} (${action.shortcut})`} onClick={action.onClick}>
      {text}
    </button>
  );
}
