// What the hex view says of the byte at the cursor: the breadcrumb, the readout and the side panel.
import type { VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { countOf, type Fact, formatCount } from '../../src/asset/description';
import { MARK_NOTES, offsetText } from '../../src/asset/records';
import type { ByteRange, ByteRole, RecordRow } from '../../src/viewers/inspect/messages';
import { Checkbox, Icon } from '../shell/controls';
import { FactList, Section } from '../shell/panel';
import { callShell } from '../shell/host';

const READOUT_TYPES = ['u8', 'u16', 'u32', 'f32'];

const ROLE_LABELS: Record<ByteRole, string> = {
  tag: 'Tag',
  length: 'Length',
  payload: 'Payload',
  guess: 'Guess',
  unknown: 'Unknown',
  padding: 'Padding',
  fault: 'Fault',
};

export function Breadcrumb({ chain, onChoose }: { chain: RecordRow[]; onChoose: (row: RecordRow) => void }): VNode {
  const steps = useRef<HTMLSpanElement>(null);
  const last = chain.at(-1);
  const opens = chain.findLast((row) => row.opens)?.opens;
  // Where they do not all fit, the innermost records matter most.
  useLayoutEffect(() => steps.current?.scrollTo({ left: steps.current.scrollWidth }), [chain]);
  return (
    <nav class="breadcrumb" aria-label="Records at the cursor">
      <span class="steps" ref={steps}>
        {chain.map((row, depth) => (
          <>
            {depth > 0 && <Icon name="chevron-right" />}
            <button title={`${row.path} · ${row.type} · ${countOf(row.size, 'byte')}`} onClick={() => onChoose(row)}>
              {row.mark === 'fault' && <Icon name="error" />}
              {row.name}
            </button>
          </>
        ))}
      </span>
      <span class="muted value" title={last?.value}>
        {last?.mark === 'guess' && '(guess) '}
        {last?.value}
      </span>
      {opens && (
        <button class="link" onClick={() => void callShell('goTo', { file: opens.path, offset: opens.offset })}>
          Show decompressed
        </button>
      )}
    </nav>
  );
}

interface ReadoutProps {
  cursor: number;
  selected: ByteRange;
  values: readonly Fact[];
}

export function Readout({ cursor, selected, values }: ReadoutProps): VNode {
  return (
    <>
      <span class="position" aria-live="polite">
        {offsetText(cursor)} <span class="muted">({formatCount(cursor)})</span>
      </span>
      {selected.size > 1 && <span class="extent">{formatCount(selected.size)} selected</span>}
      {values
        .filter(({ label }) => READOUT_TYPES.includes(label))
        .map(({ label, value }) => (
          <span key={label}>
            <span class="muted">{label}</span> {value}
          </span>
        ))}
    </>
  );
}

function recordFacts({ name, path, type, offset, size, value, mark, line }: RecordRow): Fact[] {
  const facts = {
    Name: name,
    Path: path,
    Type: type,
    Offset: offsetText(offset),
    Size: countOf(size, 'byte'),
    Line: line === undefined ? undefined : formatCount(line),
    Value: value,
    Note: mark && MARK_NOTES[mark],
  };
  return Object.entries(facts).flatMap(([label, text]) => (text ? [{ label, value: text }] : []));
}

interface PanelProps {
  record?: RecordRow;
  values: readonly Fact[];
  isBigEndian: boolean;
  setBigEndian: (isBigEndian: boolean) => void;
}

export function Panel({ record, values, isBigEndian, setBigEndian }: PanelProps): VNode {
  return (
    <>
      <Section title="Values">
        <div class="values">
          <FactList facts={values} />
          <Checkbox label="Big-endian" checked={isBigEndian} onChange={setBigEndian} />
        </div>
      </Section>
      <Section title="Colours">
        <p class="legend">
          {Object.entries(ROLE_LABELS).map(([role, label]) => (
            <span key={role} class={`${role} tone-0`}>
              {label}
            </span>
          ))}
        </p>
      </Section>
      {record && (
        <Section title="Record">
          <FactList facts={recordFacts(record)} />
        </Section>
      )}
    </>
  );
}
