import type { ComponentChildren, VNode } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { ToolButton } from './controls';
import type { IconName } from './icons';

interface DropdownProps {
  label: string;
  icon?: IconName;
  /** In place of an icon. It gets an arrow. */
  text?: string;
  /** Something inside differs from its default. */
  pressed?: boolean;
  children: ComponentChildren;
}

/** A toolbar button that opens further controls. */
export function Dropdown({ label, icon, text, pressed, children }: DropdownProps): VNode {
  const [isOpen, setOpen] = useState(false);
  const root = useRef<HTMLSpanElement>(null);
  useEffect(() => {
    if (!isOpen) return undefined;
    const stop = new AbortController();
    const closeIfOutside = ({ target }: Event): void => setOpen(root.current?.contains(target as Node) ?? false);
    window.addEventListener('pointerdown', closeIfOutside, { capture: true, signal: stop.signal });
    window.addEventListener('keydown', ({ key }) => key === 'Escape' && setOpen(false), { signal: stop.signal });
    return () => stop.abort();
  }, [isOpen]);
  return (
    <span class="dropdown" ref={root}>
      <ToolButton
        label={label}
        icon={icon}
        text={text && `${text} ▾`}
        pressed={isOpen || (pressed ?? false)}
        onClick={() => setOpen(!isOpen)}
      />
      {isOpen && (
        <div class="flyout" role="group" aria-label={label}>
          {children}
        </div>
      )}
    </span>
  );
}
