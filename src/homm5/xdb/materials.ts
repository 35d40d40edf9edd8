import { documentName } from './documentName';
import { defaultMaterial, type Material, type TextureMap } from '../../asset/model';
import type { Documents, XdbNode } from './documents';
import { child, childFlag, childItems, childText } from './xml';

/** By the start of the value, because misspellings such as AM_TRANSPARENCY occur. */
const ALPHA_MODES: [prefix: string, mode: Material['alphaMode']][] = [
  ['AM_ALPHA', 'cutout'],
  ['AM_TRANSPAR', 'blend'],
  ['AM_OVERLAY_Z', 'overlay-depth'],
  ['AM_OVERLAY', 'overlay'],
  ['AM_DECAL', 'overlay'],
];

const CLAMPS = new Map<string, TextureMap['clamp']>([
  ['CLAMP', [true, true]],
  ['WRAP_X', [false, true]],
  ['WRAP_Y', [true, false]],
]);

/** The picture behind the `Texture` child of a material or a tile. */
export async function textureOf(documents: Documents, holder: XdbNode): Promise<TextureMap | undefined> {
  const href = child(holder.element, 'Texture')?.href;
  if (!href) return undefined;
  const texture = await documents.followChild(holder, 'Texture');
  if (!texture) return { name: href.split('#')[0], path: null };
  return {
    name: child(texture.element, 'DestName')?.href ?? href,
    path: (await documents.fileOf(texture, 'DestName', 'texture'))?.path ?? null,
    clamp: CLAMPS.get(childText(texture.element, 'AddrType')),
    premultiplied: childText(texture.element, 'ConversionType') === 'CONVERT_TRANSPARENT',
  };
}

async function readMaterial(documents: Documents, node: XdbNode, ownName: string): Promise<Material> {
  const { element } = node;
  const diffuse = await textureOf(documents, node);
  const stored = childText(element, 'AlphaMode').toUpperCase();
  const alphaMode = ALPHA_MODES.find(([prefix]) => stored.startsWith(prefix))?.[1] ?? 'opaque';
  return {
    ...defaultMaterial(ownName || documentName(child(element, 'Texture')?.href ?? '') || 'Material'),
    ...(diffuse?.path && { diffuse: [1, 1, 1] }),
    lighting: childText(element, 'LightingMode') === 'L_SELFILLUM' ? 'unlit' : 'diffuse',
    alphaMode: childFlag(element, 'AddPlaced') ? 'additive' : alphaMode,
    twoSided: childFlag(element, 'Is2Sided'),
    maps: diffuse ? { diffuse } : {},
  };
}

/** A model's materials in order, each with a name of its own. One that is missing is plain grey. */
export async function readMaterials(documents: Documents, model: XdbNode): Promise<Material[]> {
  const materials: Material[] = [];
  const uses = new Map<string, number>();
  for (const item of childItems(model.element, 'Materials')) {
    const node = await documents.follow(model, item, 'Material');
    const ownName = node && node.element !== node.root ? '' : documentName(item.href ?? '');
    const material = node ? await readMaterial(documents, node, ownName) : defaultMaterial(ownName || 'Material');
    const use = (uses.get(material.name) ?? 0) + 1;
    uses.set(material.name, use);
    materials.push(use === 1 ? material : { ...material, name: `${material.name}.${use}` });
  }
  return materials;
}
