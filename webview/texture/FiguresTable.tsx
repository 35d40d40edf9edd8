// How far the picture is from its reference, in numbers.
import type { VNode } from 'preact';
import { countOf, formatCount } from '../../src/asset/description';
import { isBlockFormat, isFloatFormat } from '../../src/asset/texture';
import { type Figures, levelSize, type Point, type Scene } from '../../src/viewers/texture/messages';
import { chooseMip, type Controls, focusOn } from './actions';
import { valueText } from './values';

const MEANINGS = {
  Angle: 'The mean angle between the two pictures’ normals',
  PSNR: '10 log₁₀(1 / MSE), with the values scaled to 0 to 1',
  RMSE: 'The root of the mean squared error over R, G, B, and A where it is used, with integers scaled to 0 to 1',
  Relative: 'The mean of |picture - reference| / (|reference| + 0.01)',
  Largest: 'The largest error of one sample, with integers scaled to 0 to 1',
};

type Name = keyof typeof MEANINGS;

function textsOf({ angle, psnr, rmse, relativeError, maxError }: Figures): Record<Name, string> {
  return {
    Angle: `${angle?.toFixed(2)}°`,
    PSNR: `${psnr?.toFixed(2) ?? '∞'} dB`,
    RMSE: valueText(rmse, 4),
    Relative: `${valueText(100 * relativeError, 3)}%`,
    Largest: valueText(maxError, 4),
  };
}

/** The one that says most comes first. Floats have no peak, so no PSNR. */
function namesFor({ angle }: Figures, { picture }: Scene): Name[] {
  const peaked: Name[] = isFloatFormat(picture.pixelFormat) ? [] : ['PSNR'];
  return [...(angle === undefined ? [] : (['Angle'] as const)), ...peaked, 'RMSE', 'Relative', 'Largest'];
}

export function figuresText(figures: Figures, scene: Scene): string {
  if (figures.identical) return 'Identical';
  const [name] = namesFor(figures, scene);
  const { notFiniteCount } = figures;
  return `${name} ${textsOf(figures)[name]}${notFiniteCount > 0 ? `, and ${countOf(notFiniteCount, 'sample')} not finite` : ''}`;
}

export function FiguresTable({ controls, damage }: { controls: Controls; damage: Figures[] }): VNode | null {
  const { scene, options } = controls.view;
  const shown = damage.at(options.mip);
  if (!shown) return null;
  const names = namesFor(shown, scene);
  const { maxValue } = scene.picture;
  // The legend and the readout are in those.
  const inStoredUnits =
    maxValue === 1 ? '' : ` (${valueText(Math.fround(shown.maxError * maxValue), 5)} of ${maxValue})`;
  const isBlocks = isBlockFormat(scene.picture.pixelFormat);
  const link = (mip: number, place?: Point): VNode | undefined =>
    place && (
      <button class="link" onClick={() => focusOn(controls, { mip, ...place })}>
        {place.x}, {place.y}
      </button>
    );
  const row = (name: string, value: string | VNode | undefined, title?: string): VNode => (
    <tr key={name} title={title}>
      <th>{name}</th>
      <td>{value}</td>
    </tr>
  );
  return (
    <>
      {shown.identical ? (
        <p>The stored values are identical.</p>
      ) : (
        <table class="numbers" aria-label="Errors">
          <tbody>
            {names.map((name) =>
              row(name, textsOf(shown)[name] + (name === 'Largest' ? inStoredUnits : ''), MEANINGS[name]),
            )}
            {shown.notFiniteCount > 0 &&
              row('Not finite', formatCount(shown.notFiniteCount), 'Samples that differ where one is NaN or infinite')}
            {row('Worst pixel', link(options.mip, shown.worstPixel))}
          </tbody>
        </table>
      )}
      {damage.length > 1 && (
        <table class="numbers" aria-label="Errors by mip">
          <thead>
            <tr>
              <th>Mip</th>
              <th title={MEANINGS[names[0]]}>{names[0]}</th>
              <th title={`The ${isBlocks ? '4 × 4 block' : 'pixel'} with the largest error`}>Worst</th>
            </tr>
          </thead>
          <tbody>
            {damage.map((figures, mip) => {
              const { width, height } = levelSize(scene.picture, mip);
              return (
                <tr key={mip} class={mip === options.mip ? 'current' : undefined}>
                  <th>
                    <button onClick={() => chooseMip(controls, mip)}>
                      {mip} · {width} × {height}
                    </button>
                  </th>
                  <td>{figures.identical ? 'identical' : textsOf(figures)[names[0]]}</td>
                  <td>{link(mip, isBlocks ? figures.worstBlock : figures.worstPixel)}</td>
                </tr>
              );
            })}
          </tbody>
        </table>
      )}
    </>
  );
}
