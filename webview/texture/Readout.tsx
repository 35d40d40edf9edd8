import type { VNode } from 'preact';
import { faceName, isRowWritten } from '../../src/asset/texture';
import type { ValueFormat } from '../../src/viewers/texture/messages';
import type { Controls } from './actions';
import type { View } from './layout';
import { type ChannelText, COMPARED_DIGITS, cssColour, differenceTexts, shownColour, storedTexts } from './values';

function Channels({ texts }: { texts: ChannelText[] }): VNode {
  return (
    <>
      {texts.map(({ name, text }) => (
        <span key={name}>
          <span class="muted">{name}</span> {text}{' '}
        </span>
      ))}
    </>
  );
}

function Stored({ view, values, format }: { view: View; values: number[]; format: ValueFormat }): VNode {
  const maxDigits = view.options.mode === 'off' ? undefined : COMPARED_DIGITS;
  return (
    <>
      <span class="swatch" style={{ background: cssColour(shownColour(view, values, format)) }} />
      <Channels texts={storedTexts(values, format, maxDigits)} />
    </>
  );
}

export function Readout({ controls: { stage, view } }: { controls: Controls }): VNode {
  const { scene, options } = view;
  const { probe } = stage;
  if (!probe) return <span class="muted">Point at a pixel for its stored value</span>;
  const { x, y, face } = probe;
  const isWritten = isRowWritten(scene.picture, y);
  const values = isWritten ? probe.values : undefined;
  return (
    <>
      <span class="position">
        {options.showsCross && `${faceName(scene.picture, face)} `}
        {x}, {y}{' '}
      </span>
      {!isWritten && <span class="muted">Not written yet</span>}
      {values && (
        <span class="values">
          <Stored view={view} values={values.picture} format={scene.picture} />
        </span>
      )}
      {values?.reference && scene.reference && options.mode !== 'off' && (
        <>
          <span class="values">
            <span class="muted">against </span>
            <Stored view={view} values={values.reference} format={scene.reference} />
          </span>
          <span class="values">
            <span class="muted">Δ </span>
            {differenceTexts(values, scene)
              .map(({ text }) => text)
              .join(', ')}
          </span>
        </>
      )}
    </>
  );
}
