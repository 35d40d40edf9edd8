import type { VNode } from 'preact';
import { hexText } from '../../src/asset/records';
import type { PickedBlock, Point, ValueFormat } from '../../src/viewers/texture/messages';
import { type BlockPart, endpointTexts, partColourText } from '../../src/texture/blockInfo';
import type { Rgba } from '../../src/texture/rgba';
import type { View } from './layout';
import { COMPARED_DIGITS, cssColour, isLightColour, shownColour, storedTexts } from './values';

const PART_NAMES: Partial<Record<string, string>> = { r: 'Red', g: 'Green', b: 'Blue', a: 'Alpha' };

/** The colour, with text that can be read on it. */
function cellStyle(colour: Rgba): Record<string, string> {
  return { background: cssColour(colour.with(3, 255) as Rgba), color: isLightColour(colour) ? '#000' : '#fff' };
}

function Part({ part, picked }: { part: BlockPart; picked: number }): VNode {
  const { channels, mode, endpoints, palette, indices, partition } = part;
  const texts = endpointTexts(part);
  return (
    <dl class="facts block">
      <dt>{PART_NAMES[channels] ?? 'Colour'}</dt>
      <dd>{mode}</dd>
      {partition && (
        <>
          <dt>Partition {partition.number}</dt>
          <dd class="cells" aria-label="Subsets">
            {partition.subsets.map((subset, texel) => (
              <span
                key={texel}
                class={texel === picked ? 'picked' : undefined}
                style={cellStyle(endpoints[2 * subset])}
                title={`Subset ${subset}: ${texts[2 * subset]} to ${texts[2 * subset + 1]}`}
              >
                {subset}
              </span>
            ))}
          </dd>
        </>
      )}
      {endpoints.length > 0 && (
        <>
          <dt>Endpoints</dt>
          <dd class="endpoints mono">
            {endpoints.map((colour, index) => (
              <span key={index}>
                <span class="swatch" style={{ background: cssColour(colour) }} /> {texts[index]}
              </span>
            ))}
          </dd>
        </>
      )}
      <dt>Palette</dt>
      <dd class="cells" aria-label="Palette">
        {palette.map((colour, index) => (
          <span key={index} style={cellStyle(colour)} title={partColourText(part, colour)}>
            {index}
          </span>
        ))}
      </dd>
      <dt>Indices</dt>
      <dd class="cells" aria-label="Indices">
        {indices.map((index, texel) => (
          <span
            key={texel}
            class={texel === picked ? 'picked' : undefined}
            style={cellStyle(palette[index])}
            title={partColourText(part, palette[index])}
          >
            {index}
          </span>
        ))}
      </dd>
    </dl>
  );
}

function BeforeAndAfter({ block: { values, columns }, view }: { block: PickedBlock; view: View }): VNode | null {
  const { picture, reference } = view.scene;
  const grid = (label: string, all: Float64Array, format: ValueFormat): VNode => (
    <span class="cells pixels" aria-label={label} style={{ gridTemplateColumns: `repeat(${columns}, 14px)` }}>
      {Array.from({ length: all.length / 4 }, (_, texel) => {
        const stored = [...all.subarray(texel * 4, texel * 4 + 4)];
        const texts = storedTexts(stored, format, COMPARED_DIGITS).map(({ text }) => text);
        const background = cssColour(shownColour(view, stored, format));
        return <span key={texel} style={{ background }} title={`${label}: ${texts.join(', ')}`} />;
      })}
    </span>
  );
  if (!values.reference || !reference) return null;
  return (
    <dl class="facts block">
      <dt>Change</dt>
      <dd class="change">
        {grid(reference.name, values.reference, reference)} → {grid('Stored', values.picture, picture)}
      </dd>
    </dl>
  );
}

export function BlockDetails({ block, pick, view }: { block: PickedBlock; pick: Point; view: View }): VNode {
  return (
    <>
      <BeforeAndAfter block={block} view={view} />
      {block.parts.map((part) => (
        <Part key={part.channels} part={part} picked={(pick.y & 3) * 4 + (pick.x & 3)} />
      ))}
      <dl class="facts block">
        <dt>Bytes</dt>
        <dd class="bytes mono">{hexText(block.bytes)}</dd>
      </dl>
    </>
  );
}
