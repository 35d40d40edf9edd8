import type { ComponentChildren, VNode } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { type Fact, KIND_LABELS } from '../../src/asset/description';
import { factsOf, type Report } from '../../src/asset/report';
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
      {text && <span>{text}</span>}
    </button>
  );
}

export function Separator(): VNode {
  return <span class="separator" role="separator" />;
}

interface SelectProps<Value> {
  label: string;
  value: Value;
  options: readonly { value: Value; label: string }[];
  onChange: (value: Value) => void;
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

interface DropdownProps {
  label: string;
  icon?: IconName;
  /** In place of an icon. It gets an arrow. */
  text?: string;
  /** Something inside differs from its default. */
  pressed?: boolean;
  children: ComponentChildren;
}

/** A toolbar button that opens further controls, which keeps the toolbar short enough for a half-width editor. */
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

/** A titled part of the side panel, which folds. */
export function Section({
  title,
  folded,
  children,
}: {
  title: string;
  folded?: boolean;
  children: ComponentChildren;
}): VNode {
  return (
    <details class="section" open={!folded}>
      <summary>
        <Icon name="chevron-right" />
        {title}
      </summary>
      {children}
    </details>
  );
}

/** A path or a constant then wraps between its words. */
const breakable = (text: string): ComponentChildren =>
  text.split(/(?<=[/\\_])/).map((part) => [part, <wbr key={part} />]);

export function FactList({ facts }: { facts: readonly Fact[] }): VNode {
  return (
    <dl class="facts">
      {facts.map(({ label, value }) => (
        <>
          <dt>{breakable(label)}</dt>
          <dd>{breakable(value)}</dd>
        </>
      ))}
    </dl>
  );
}

/** Titled by its kind, as in the Inspect view. */
export function FileSection({ report }: { report: Report }): VNode {
  return (
    <Section title={report.description ? KIND_LABELS[report.description.kind] : 'File'}>
      <FactList facts={factsOf(report)} />
    </Section>
  );
}
