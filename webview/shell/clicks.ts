import { useRef } from 'preact/hooks';

/** In CSS pixels. A press that moves less is a click. */
const DRAG_THRESHOLD = 4;

export function isDrag(press: MouseEvent, now: MouseEvent): boolean {
  return Math.hypot(now.clientX - press.clientX, now.clientY - press.clientY) > DRAG_THRESHOLD;
}

/** The props that give an element a click which the end of a drag does not fire. */
export function useClick(
  onClick: (event: MouseEvent) => void,
): Record<'onPointerDown' | 'onClick', (event: MouseEvent) => void> {
  const press = useRef<MouseEvent>(undefined);
  return {
    onPointerDown: (event) => (press.current = event),
    onClick: (event) => void (press.current && !isDrag(press.current, event) && onClick(event)),
  };
}
