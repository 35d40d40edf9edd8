import type { VNode } from 'preact';
import { countOf, type Fact, formatNumber } from '../../../src/asset/description';
import type { MapContent } from '../../../src/homm5/viewer/messages';
import { ToolButton } from '../../shell/controls';
import { FactList } from '../../shell/panel';
import { callShell } from '../../shell/host';
import { useAnswer } from '../../shell/useAnswer';
import { callTerrain } from '../mapLoader';
import { kindOf } from '../objectKinds';
import { Swatch } from './Legend';

function placementFacts({ objects, shared }: MapContent, index: number): Fact[] {
  const { type, position, rotation, scale, shared: sharedIndex } = objects[index]!;
  const { documentPath, blockedTiles = [], activeTiles = [] } = shared[sharedIndex] ?? {};
  const footprint = `${countOf(blockedTiles.length, 'blocked tile')}, ${activeTiles.length} active`;
  return [
    { label: 'Type', value: type },
    { label: 'Position', value: position.map((value) => formatNumber(value, 5)).join(', ') },
    { label: 'Rotation', value: `${formatNumber((rotation * 180) / Math.PI, 4)}°` },
    ...(scale === 1 ? [] : [{ label: 'Scale', value: `${formatNumber(scale * 100)}%` }]),
    { label: 'Footprint', value: documentPath ? footprint : 'unknown' },
  ];
}

interface SelectionCardProps {
  content: MapContent;
  index: number;
  /** Over the picture, and not in the side panel. */
  isFloating: boolean;
  onClose: () => void;
}

export function SelectionCard({ content, index, isFloating, onClose }: SelectionCardProps): VNode {
  const properties = useAnswer((stop) => callTerrain('properties', index, stop), [content, index]) ?? [];
  const object = content.objects[index]!;
  const documentPath = content.shared[object.shared]?.documentPath;
  const goTo = (file: string, line: number): void => void callShell('goTo', { file, line });
  return (
    <section class={isFloating ? 'selection flyout' : 'selection'} aria-label="Selected object">
      <header>
        <Swatch color={kindOf(object, content).color} />
        <strong class="grow">{object.name}</strong>
        <ToolButton label="Go to its XML" icon="code" onClick={() => goTo(content.descriptorPath, object.line)} />
        {documentPath && (
          <ToolButton label="Open its shared document" icon="go-to-file" onClick={() => goTo(documentPath, 1)} />
        )}
        <ToolButton label="Clear the selection" icon="close" shortcut="Esc" onClick={onClose} />
      </header>
      <FactList facts={[...placementFacts(content, index), ...properties]} />
    </section>
  );
}
