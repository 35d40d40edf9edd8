import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';
import { Icon } from '../../shell/controls';

interface FoldProps {
  title: string;
  detail?: string;
  /** Until the user says otherwise. */
  isOpen?: boolean;
  /** A button at the end of its row. */
  action?: ComponentChildren;
  /** Called only while it is open, since a map has thousands of fields and the game thousands of objects. */
  children: () => ComponentChildren;
}

export function Fold({ title, detail, isOpen = false, action, children }: FoldProps): VNode {
  const [chosen, choose] = useState<boolean>();
  const shows = chosen ?? isOpen;
  return (
    <div class="fold" role="group" aria-label={title}>
      <button class="row" aria-expanded={shows} onClick={() => choose(!shows)}>
        <Icon name={shows ? 'chevron-down' : 'chevron-right'} />
        <span>{title}</span>
        <span class="muted grow">{detail}</span>
      </button>
      {action}
      {shows && children()}
    </div>
  );
}
