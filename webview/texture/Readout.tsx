import type { VNode } from 'preact';
import type { ValueFormat } from '../../src/protocol/texture';
import type { Controls } from './actions';
import { faceName } from './layout';
import { defaultGamma } from './options';
import { type ChannelText, differenceTexts, storedTexts } from './values';

export function cssColour([red, green, blue, alpha]: readonly number[], maxValue = 255, gamma = 1): string {
  const shown = [red, green, blue].map((value) =>
    Math.round(255 * Math.min(1, Math.max(0, value / maxValue) || 0) ** (1 / gamma)),
  );
  return `rgb(${shown.join(' ')} / ${alpha / maxValue})`;
}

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

function Stored({ values, format }: { values: number[]; format: ValueFormat }): VNode {
  return (
    <>
      <span
        class="swatch"
        style={{ background: cssColour(values, format.maxValue, defaultGamma(format.pixelFormat)) }}
      />
      <Channels texts={storedTexts(values, format)} />
    </>
  );
}

export function Readout({ controls: { stage, view } }: { controls: Controls }): VNode {
  const { scene, options, size } = view;
  const { probe } = stage;
  if (!probe) {
    return (
      <span class="muted">
        {size.width} × {size.height} · Point at a pixel for its stored value
      </span>
    );
  }
  const { x, y, face, values } = probe;
  return (
    <>
      <span class="position">
        {options.showsCross && `${faceName(scene, face)} `}
        {x}, {y}{' '}
      </span>
      {values && (
        <span class="values">
          <Stored values={values.picture} format={scene.picture} />
        </span>
      )}
      {values?.reference && scene.reference && options.mode !== 'off' && (
        <>
          <span class="values">
            <span class="muted">against </span>
            <Stored values={values.reference} format={scene.reference} />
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
