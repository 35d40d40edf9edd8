import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import { formatShare } from '../../../src/homm5/terrain/terrain';
import { layerLook } from '../../../src/homm5/ground/look';
import type { LayerInfo, TileTextures } from '../../../src/homm5/viewer/messages';
import { ToolButton } from '../../shell/controls';
import { callShell } from '../../shell/host';
import { Picture, tilePreview } from './Picture';

const COLOR_SOURCES = { minimap: 'Drawn in its MinimapColor', path: 'Drawn in a colour guessed from its path' };

interface LayerListProps {
  layers: LayerInfo[];
  textures?: TileTextures;
  /** The layer whose weights the view shows. */
  shown?: number;
  onToggle: (index: number) => void;
}

export function LayerList({ layers, textures, shown, onToggle }: LayerListProps): VNode {
  const entries = useMemo(() => {
    const { paths = [], pixels, side = 0 } = textures ?? {};
    return layers.map((layer, index) => {
      const [look, slot] = [layerLook(layer), paths.indexOf(layer.path)];
      const data = slot < 0 ? undefined : pixels?.subarray(slot * side * side * 4);
      const preview = tilePreview(look, data && { width: side, height: side, data });
      return {
        ...layer,
        ...look,
        index,
        preview,
        drawnAs: data ? 'Drawn with its texture' : COLOR_SOURCES[look.colorSource],
      };
    });
  }, [layers, textures]);
  if (layers.length === 0) return <p class="note muted">This terrain has no layers, so it is drawn as bare ground.</p>;
  const coverageOf = (members: typeof entries): number => members.reduce((sum, { coverage = 0 }) => sum + coverage, 0);
  const groups = [...Map.groupBy(entries, ({ category }) => category)];
  const row = ({ index, drawnAs, tile, ...layer }: (typeof entries)[number]): VNode => {
    const openDocument = (): void => void callShell('goTo', { file: tile?.documentPath, line: 1 });
    return (
      <div key={index} class="row layer" aria-selected={index === shown}>
        <button
          title={`Layer ${index}: ${layer.path}\n${drawnAs}`}
          aria-pressed={index === shown}
          onClick={() => onToggle(index)}
        >
          <Picture image={layer.preview} />
          <span class="grow">{layer.name}</span>
          <span class="muted">{formatShare(layer.coverage ?? 0)}</span>
        </button>
        {tile && (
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
