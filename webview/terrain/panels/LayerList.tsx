import type { VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { formatShare } from '../../../src/homm5/terrain/terrain';
import { PATTERNS } from '../../../src/homm5/ground/look';
import type { LayerInfo, TileTextures } from '../../../src/homm5/viewer/messages';
import { ToolButton } from '../../shell/controls';
import { callShell } from '../../shell/host';
import { DETAIL_SIDE, detailPixels } from '../scene/detail';

const PREVIEW_SIDE = 48;
const COLOR_SOURCES = { minimap: 'Drawn in its MinimapColor', path: 'Drawn in a colour guessed from its path' };

/** A corner of the layer's texture, or else its colour with the pattern that the ground gives it. */
function previewPixels({ color, pattern, liquid }: LayerInfo, index: number, textures?: TileTextures): ImageData {
  const image = new ImageData(PREVIEW_SIDE, PREVIEW_SIDE);
  const slot = textures?.layers.indexOf(index) ?? -1;
  const { patterns } = detailPixels();
  const patternChannel = PATTERNS.indexOf(pattern);
  const channelAt = (x: number, y: number, channel: number): number => {
    if (!textures || slot < 0) {
      return color[channel] * (127 + (liquid ? 128 : patterns[(y * DETAIL_SIDE + x) * 4 + patternChannel]));
    }
    const { side, pixels } = textures;
    const step = side / PREVIEW_SIDE / 2;
    return pixels[((slot * side + Math.floor(y * step)) * side + Math.floor(x * step)) * 4 + channel];
  };
  const { data } = image;
  for (let at = 0; at < data.length; at++) {
    const pixel = at >> 2;
    data[at] = at % 4 === 3 ? 255 : channelAt(pixel % PREVIEW_SIDE, Math.floor(pixel / PREVIEW_SIDE), at % 4);
  }
  return image;
}

function Preview({ layer, index, textures }: { layer: LayerInfo; index: number; textures?: TileTextures }): VNode {
  const canvas = useRef<HTMLCanvasElement>(null);
  useLayoutEffect(() => {
    canvas.current
      ?.getContext('2d', { willReadFrequently: true })
      ?.putImageData(previewPixels(layer, index, textures), 0, 0);
  }, [layer, index, textures]);
  return <canvas class="preview" ref={canvas} width={PREVIEW_SIDE} height={PREVIEW_SIDE} />;
}

interface LayerListProps {
  layers: LayerInfo[];
  textures?: TileTextures;
  /** The layer whose weights the view shows. */
  shown?: number;
  onToggle: (index: number) => void;
}

export function LayerList({ layers, textures, shown, onToggle }: LayerListProps): VNode {
  if (layers.length === 0) return <p class="note muted">This terrain has no layers, so it is drawn as bare ground.</p>;
  const coverageOf = (members: [number, LayerInfo][]): number =>
    members.reduce((sum, [, { coverage }]) => sum + coverage, 0);
  const groups = [...Map.groupBy(layers.entries(), ([, { category }]) => category)];
  const row = ([index, layer]: [number, LayerInfo]): VNode => {
    const drawnAs = textures?.layers.includes(index) ? 'Drawn with its texture' : COLOR_SOURCES[layer.colorSource];
    const openDocument = (): void => void callShell('goTo', { file: layer.documentPath, line: 1 });
    return (
      <div key={index} class="row layer" aria-selected={index === shown}>
        <button
          title={`Layer ${index}: ${layer.path}\n${drawnAs}`}
          aria-pressed={index === shown}
          onClick={() => onToggle(index)}
        >
          <Preview layer={layer} index={index} textures={textures} />
          <span class="grow">{layer.name}</span>
          <span class="muted">{formatShare(layer.coverage)}</span>
        </button>
        {layer.documentPath && (
          <ToolButton label={`Open the tile document of ${layer.name}`} icon="go-to-file" onClick={openDocument} />
        )}
      </div>
    );
  };
  return (
    <div class="layers">
      {groups
        .toSorted(([, a], [, b]) => coverageOf(b) - coverageOf(a))
        .map(([category, members]) => (
          <div key={category} role="group" aria-label={category}>
            <h2 class="muted">{category}</h2>
            {members.map(row)}
          </div>
        ))}
    </div>
  );
}
