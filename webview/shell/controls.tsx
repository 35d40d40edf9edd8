import type { VNode } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { type IconName, ICONS } from './icons';
import { latinKey } from './keys';

export function Icon({ name }: { name: IconName }): VNode {
  return (
    <span class={`codicon codicon-${name}`} aria-hidden="true" dangerouslySetInnerHTML={{ __html: ICONS[name] }} />
  );
}

interface ToolButtonProps {
  /** Its tooltip and accessible name. */
  label: string;
  icon?: IconName;
  text?: string;
  /** The key that does the same, for the tooltip. */
  shortcut?: string;
  /** Makes it a toggle. */
  pressed?: boolean;
  disabled?: boolean;
  onClick: () => void;
}

export function ToolButton({ label, icon, text, shortcut, pressed, disabled, onClick }: ToolButtonProps): VNode {
  const title = shortcut ? `${label} (${shortcut})` : label;
  return (
    <button class="tool" title={title} aria-label={label} aria-pressed={pressed} disabled={disabled} onClick={onClick}>
      {icon && <Icon name={icon} />}
      {text ? <span>{text}</span> : <span class="menu-text">{label}</span>}
    </button>
  );
}

interface SelectProps<Value> {
  label: string;
  value: Value;
  options: readonly { value: Value; label: string }[];
  onChange: (value: Value) => void;
}

/** A select's options, from a table of their labels. */
export function optionsOf<Value extends string>(labels: Record<Value, string>): { value: Value; label: string }[] {
  return Object.entries<string>(labels).map(([value, label]) => ({ value: value as Value, label }));
}

export function Select<Value extends string | number>({ label, value, options, onChange }: SelectProps<Value>): VNode {
  return (
    <select
      title={label}
      aria-label={label}
      value={value}
      onChange={(event) => onChange(options[event.currentTarget.selectedIndex].value)}
    >
      {options.map((option) => (
        <option key={option.value} value={option.value}>
          {option.label}
        </option>
      ))}
    </select>
  );
}

/** A select with its name beside it, for a menu. */
export function LabelledSelect<Value extends string | number>(props: SelectProps<Value>): VNode {
  return (
    <label class="labelled">
      {props.label}
      <Select {...props} />
    </label>
  );
}

interface SliderProps {
  label: string;
  value: number;
  min: number;
  max: number;
  step: number;
  /** The value as shown beside the slider. */
  text?: string;
  onChange: (value: number) => void;
}

export function Slider({ label, text, onChange, ...range }: SliderProps): VNode {
  return (
    <label class="slider">
      <span>{label}</span>
      <input
        type="range"
        aria-label={label}
        {...range}
        onInput={(event) => onChange(event.currentTarget.valueAsNumber)}
      />
      <output>{text ?? range.value}</output>
    </label>
  );
}

export function Checkbox({
  label,
  checked,
  onChange,
}: {
  label: string;
  checked: boolean;
  onChange: (checked: boolean) => void;
}): VNode {
  return (
    <label class="checkbox">
      <input type="checkbox" checked={checked} onChange={(event) => onChange(event.currentTarget.checked)} />
      {label}
    </label>
  );
}

interface SearchBoxProps {
  label: string;
  value: string;
  onChange: (value: string) => void;
  onKeyDown?: (event: KeyboardEvent) => void;
}

/** Ctrl+F focuses it, so a page has one at most. */
export function SearchBox({ label, value, onChange, onKeyDown }: SearchBoxProps): VNode {
  const input = useRef<HTMLInputElement>(null);
  useEffect(() => {
    const focusOnFind = (event: KeyboardEvent): void => {
      if (!(event.ctrlKey || event.metaKey) || event.shiftKey || event.altKey || latinKey(event).toLowerCase() !== 'f')
        return;
      event.preventDefault();
      event.stopPropagation(); // VS Code listens on the window, and would run its own command too.
      input.current?.focus();
      input.current?.select();
    };
    document.addEventListener('keydown', focusOnFind);
    return () => document.removeEventListener('keydown', focusOnFind);
  }, []);
  return (
    <input
      ref={input}
      type="search"
      placeholder={label}
      aria-label={label}
      value={value}
      onInput={(event) => onChange(event.currentTarget.value)}
      onKeyDown={onKeyDown}
    />
  );
}
