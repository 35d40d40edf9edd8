import type { VNode } from 'preact';
import type { Vec3 } from '../../../src/asset/model';
import type { LegendData } from '../heatmaps';

const css = (color: Vec3): string => `rgb(${color.map((channel) => Math.round(channel * 255)).join(' ')})`;

export function Swatch({ color }: { color: Vec3 }): VNode {
  return <span class="swatch" style={{ background: css(color) }} />;
}

export function Legend({ title, scale, swatches, note }: LegendData): VNode {
  return (
    <figure class="legend" aria-label={`Legend: ${title}`}>
      <figcaption>{title}</figcaption>
      {scale && (
        <div class="scale">
          {scale.from}
          <span style={{ background: `linear-gradient(to right, ${scale.colors.map(css).join()})` }} />
          {scale.to}
        </div>
      )}
      {swatches?.map(({ color, label }) => (
        <div key={label}>
          <Swatch color={color} />
          {label}
        </div>
      ))}
      {note && <div class="muted">{note}</div>}
    </figure>
  );
}
