import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import type { PaletteObject } from '../../../src/homm5/mapEditor/messages';
import { categoryOf } from '../../terrain/objectKinds';
import { PREVIEW_SIDE } from '../../terrain/panels/Picture';
import { callEditor } from '../link';
import { Palette } from './Palette';
import type { Entry } from './PaletteCell';

const keyOf = ({ hrefs }: PaletteObject): string => hrefs[0].split('#')[0];

/** Under the same headings as in the list of the map's objects. */
function entryOf(value: PaletteObject): Entry<PaletteObject> {
  const [href] = value.hrefs;
  const groups = [categoryOf(href.split('#').at(1) ?? ''), ...value.folders];
  const picture: Entry<PaletteObject>['picture'] = () => callEditor('objectPicture', { href, side: 2 * PREVIEW_SIDE });
  return { name: value.name, groups, key: keyOf(value), value, picture };
}

interface ObjectPaletteProps {
  objects?: PaletteObject[];
  chosen?: PaletteObject;
  onChoose: (object: PaletteObject) => void;
}

export function ObjectPalette({ objects, chosen, onChoose }: ObjectPaletteProps): VNode {
  const entries = useMemo(() => objects?.map(entryOf), [objects]);
  return (
    <>
      <p class="note muted">Choose an object, then click the ground to place it. R turns it.</p>
      <Palette noun="objects" entries={entries} chosen={chosen && keyOf(chosen)} onChoose={onChoose} />
    </>
  );
}
