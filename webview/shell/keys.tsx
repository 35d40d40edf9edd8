import type { VNode } from 'preact';
import { useEffect, useRef } from 'preact/hooks';

/** One line of the view's list of keys. Without `run` it only describes, as for a mouse gesture. */
export interface KeyBinding {
  /** As `KeyboardEvent.key` gives them, with letters in upper case: `['F']`, `['+', '=']`, `['Shift+F']`, `['Drag']`. */
  keys: readonly string[];
  label: string;
  run?: (key: string) => void;
  /** Why it cannot act now. A press then says this, and the list leaves it out. */
  whyNot?: string | false;
}

const KEY_NAMES: Partial<Record<string, string>> = {
  ArrowLeft: '←',
  ArrowRight: '→',
  ArrowUp: '↑',
  ArrowDown: '↓',
  Escape: 'Esc',
};

const KEYS_BY_CODE: Partial<Record<string, string>> = { BracketLeft: '[', BracketRight: ']', Comma: ',', Period: '.' };

/** What a key types or, on a layout such as Cyrillic where that is no ASCII, what it types on a US keyboard. */
export function latinKey({ key, code }: KeyboardEvent): string {
  if (!/^[^\p{ASCII}]+$/u.test(key)) return key;
  return /^(?:Key|Digit)(.)$/.exec(code)?.[1].toLowerCase() ?? KEYS_BY_CODE[code] ?? key;
}

function keyOf(event: KeyboardEvent): string {
  const [key, { shiftKey }] = [latinKey(event), event];
  if (key === ' ') return 'Space';
  const isLetter = /^[a-z]$/i.test(key);
  return `${shiftKey && (isLetter || key.length > 1) ? 'Shift+' : ''}${isLetter ? key.toUpperCase() : key}`;
}

/** Whether the focused control has its own use for this key. */
function belongsToControl({ target, key }: KeyboardEvent): boolean {
  if (!(target instanceof Element)) return false;
  if (target.matches('input:not([type=range], [type=checkbox]), textarea')) return true;
  if (target.matches('button, summary, [type=checkbox]')) return key === ' ' || key === 'Enter';
  return target.matches('select, [type=range]') && /^(Arrow|Page|Home|End|Enter| )/.test(key);
}

export function useKeys(bindings: readonly KeyBinding[], explain: (whyNot?: string) => void): void {
  const latest = useRef({ bindings, explain });
  latest.current = { bindings, explain };
  useEffect(() => {
    const onKeyDown = (event: KeyboardEvent): void => {
      if (event.ctrlKey || event.metaKey || event.altKey || event.defaultPrevented || belongsToControl(event)) return;
      const key = keyOf(event);
      const bound = latest.current.bindings.filter(({ keys, run, whyNot }) => (run ?? whyNot) && keys.includes(key));
      const binding = bound.find(({ whyNot }) => !whyNot) ?? bound.at(0);
      if (!binding) return;
      event.preventDefault();
      latest.current.explain(binding.whyNot || undefined);
      if (!binding.whyNot) binding.run?.(key);
    };
    // A select would otherwise take letters as type-ahead after the user has picked from it.
    const releaseSelect = ({ target }: Event): void => {
      if (target instanceof HTMLSelectElement && target.matches(':hover')) target.blur();
    };
    const stop = new AbortController();
    window.addEventListener('keydown', onKeyDown, { signal: stop.signal });
    window.addEventListener('change', releaseSelect, { signal: stop.signal });
    return () => stop.abort();
  }, []);
}

/** The four arrows with Shift share one cap, or their line would double the list's width. */
function keyCaps(keys: readonly string[]): string[] {
  const caps = keys.map((key) => key.replace(/Arrow\w+|Escape/, (name) => KEY_NAMES[name] ?? name));
  const isShifted = keys.every((key) => key.startsWith('Shift+Arrow'));
  return isShifted ? [`Shift+${caps.join(' ').replaceAll('Shift+', '')}`] : caps;
}

export function KeyList({ bindings }: { bindings: readonly KeyBinding[] }): VNode {
  return (
    <dl class="key-list flyout" aria-label="Keys">
      {bindings
        .filter(({ whyNot }) => !whyNot)
        .map(({ keys, label }) => (
          <>
            <dt>
              {keyCaps(keys).map((cap) => (
                <kbd key={cap}>{cap}</kbd>
              ))}
            </dt>
            <dd>{label}</dd>
          </>
        ))}
    </dl>
  );
}
