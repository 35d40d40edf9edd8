import { useLayoutEffect, useState } from 'preact/hooks';
import { useSavedState } from './savedState';

const WIDE_EDITOR = matchMedia('(width >= 860px)');

/** Whether the side panel is open. Until the user toggles or uses it, it gives a narrow editor's room to the picture. */
export function usePanel(): [isOpen: boolean, keep: (isOpen: boolean) => void] {
  const [chosen, keep] = useSavedState<boolean | null>('panel', null);
  const [isWide, setWide] = useState(WIDE_EDITOR.matches);
  useLayoutEffect(() => {
    const follow = (): void => setWide(WIDE_EDITOR.matches);
    WIDE_EDITOR.addEventListener('change', follow);
    return () => WIDE_EDITOR.removeEventListener('change', follow);
  }, []);
  return [chosen ?? isWide, keep];
}
