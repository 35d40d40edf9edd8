import type { VNode } from 'preact';
import type { LoadedModel } from './loadModel';

const MAX_NAMES = 3;

interface NoticesProps {
  model: LoadedModel;
  isEmpty: boolean;
  /** By part. */
  hidden: readonly boolean[];
  /** The names of the materials whose texture's alpha is not taken as opacity. */
  alphaIgnored: string[];
  onShowAll: () => void;
  onUseAlpha: () => void;
}

/** Over the picture: why it is empty, or not what the user may expect. */
export function Notices({ model, isEmpty, hidden, alphaIgnored, onShowAll, onUseAlpha }: NoticesProps): VNode | null {
  if (isEmpty) {
    const lack = model.bonesOnly ? 'bones' : 'meshes: there is not one triangle, line or point in it';
    return <p class="notice">This file has no {lack}.</p>;
  }
  if (hidden.every((isHidden, part) => isHidden || model.mesh.parts[part].count === 0)) {
    return (
      <p class="notice">
        Every part is hidden.{' '}
        <button class="link" onClick={onShowAll}>
          Show all
        </button>
      </p>
    );
  }
  if (model.isPartial)
    return <p class="remark">Looking for the model’s {model.mesh.materials.length > 0 ? 'clips' : 'materials'}…</p>;
  if (alphaIgnored.length === 0) return null;
  const more = alphaIgnored.length > MAX_NAMES ? ` and ${alphaIgnored.length - MAX_NAMES} more` : '';
  return (
    <p class="remark">
      Drawn opaque: {alphaIgnored.slice(0, MAX_NAMES).join(', ') + more}. The texture’s alpha would hide whole
      triangles, so it is taken for other data.{' '}
      <button class="link" onClick={onUseAlpha}>
        Use it as opacity
      </button>
    </p>
  );
}
