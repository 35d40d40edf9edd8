import type { VNode } from 'preact';
import type { AssetKind } from '../../src/asset/description';
import type { Card, GalleryItem } from '../../src/viewers/gallery/messages';
import { Icon } from '../shell/controls';
import type { IconName } from '../shell/icons';
import { openItem } from './useGallery';

const KIND_ICONS: Partial<Record<AssetKind, IconName>> = {
  texture: 'file-media',
  mesh: 'symbol-method',
  archive: 'file-zip',
};

interface CellProps {
  item: GalleryItem;
  card?: Card;
  detailsOf: (card: Card) => string[];
  isSelected: boolean;
  onSelect: () => void;
}

/** About as many as fit in a cell's width. */
const LINE_LENGTH = 18;

/** The extension alone would tell nothing, so its dot does not count. */
const WORD_START = /[-_ ]|\.(?!\w+$)|(?<=[a-z])[A-Z]/;

/** A long name gets two lines. Only the first is cut short, since the end tells a texture from its siblings. */
function linesOf(name: string): string[] {
  if (name.length <= LINE_LENGTH) return [name];
  const earliest = name.length - LINE_LENGTH;
  const start = earliest + Math.max(0, name.slice(earliest).search(WORD_START));
  return [name.slice(0, start), name.slice(start)];
}

export function Cell({ item, card, detailsOf, isSelected, onSelect }: CellProps): VNode {
  const { route, kind } = item;
  const name = route.slice(route.lastIndexOf('/') + 1);
  const title = [route, ...(card ? detailsOf(card) : [])].join('\n');
  return (
    <div
      class="cell"
      role="option"
      aria-selected={isSelected}
      title={title}
      onClick={onSelect}
      onDblClick={({ altKey }) => openItem(item, altKey)}
    >
      <div class="thumbnail">
        {card?.picture ? (
          <img src={card.picture} alt="" decoding="async" class={kind} />
        ) : (
          card && <Icon name={KIND_ICONS[kind] ?? 'map'} />
        )}
        {card?.problem && <Icon name={card.problem.severity} />}
      </div>
      <span class="name">
        {linesOf(name).map((line, index) => (
          <span key={index}>{line}</span>
        ))}
      </span>
    </div>
  );
}
