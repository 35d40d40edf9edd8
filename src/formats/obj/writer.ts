import { parse } from 'pathe';
import { formatNumber } from '../../asset/description';
import type { FormatWriter, WriteContext } from '../../asset/format';
import type { MapSlot, Model, TextureMap } from '../../asset/model';
import type { Appearance } from '../../mesh/draw/appearance';
import { withUsedMaterials } from '../../mesh/prepare';
import { motionLeftOut } from '../faults';
import { ModelImages, type Recipe } from '../modelImages';
import { type WrittenLibrary, objName, objText } from './writeGeometry';

const MAP_KEYWORDS: Partial<Record<MapSlot, string>> = {
  diffuse: 'map_Kd',
  ambient: 'map_Ka',
  specular: 'map_Ks',
  shininess: 'map_Ns',
  emissive: 'map_Ke',
  opacity: 'map_d',
  bump: 'map_Bump',
  normal: 'norm',
  metallic: 'map_Pm',
  roughness: 'map_Pr',
};
const CHANNEL_NAMES = ['red', 'green', 'blue', 'alpha'];
const ILLUMINATION = { unlit: 0, diffuse: 1, specular: 2 };

const numbers = (...values: number[]): string => values.map((value) => formatNumber(value, 7)).join(' ');

function mapLine(slot: MapSlot, { offset, scale, clamp, strength }: TextureMap, fileName: string): string {
  const options = [
    offset && `-o ${numbers(...offset, 0)}`,
    scale && `-s ${numbers(...scale, 1)}`,
    clamp?.every(Boolean) && '-clamp on',
    strength !== undefined && `-bm ${numbers(strength)}`,
  ];
  return [MAP_KEYWORDS[slot], ...options, fileName].filter(Boolean).join(' ');
}

function uniqueNames(wanted: readonly string[]): string[] {
  const taken = new Set<string>();
  const lastNumbers = new Map<string, number>();
  return wanted.map((raw) => {
    const stem = objName(raw) || 'material';
    let name = stem;
    let number = lastNumbers.get(stem) ?? 1;
    while (taken.has(name)) name = `${stem}_${++number}`;
    lastNumbers.set(stem, number);
    taken.add(name);
    return name;
  });
}

async function writeLibrary(model: Model, context: WriteContext): Promise<WrittenLibrary> {
  const images = await ModelImages.load(model, context);
  const lost = new Set<string>();
  const fileNames = new Map<string, string>();
  const fileFor = async (recipe: Recipe): Promise<string> => {
    const key = JSON.stringify(recipe);
    let name = fileNames.get(key);
    if (name === undefined) {
      const { bytes, type } = await images.file(recipe);
      const copy = recipe.copies?.[0];
      const stem =
        parse(recipe.path ?? copy?.path ?? '').name +
        (recipe.isMask ? '-alpha' : copy ? `-${CHANNEL_NAMES[copy.channel]}` : '');
      fileNames.set(key, (name = await context.addBeside(stem, type === 'png' ? '.png' : '.jpg', bytes)));
    }
    return name;
  };
  const mapLines = async (look: Appearance, isAlphaDeclared: boolean): Promise<string[]> => {
    const lines: string[] = [];
    for (const [slot, map] of Object.entries(look.maps) as [MapSlot, TextureMap][]) {
      if (!MAP_KEYWORDS[slot]) lost.add(`${slot} maps`);
      if (!MAP_KEYWORDS[slot]) continue;
      if (map.rotation) lost.add('the rotation of a map');
      if (map.mirror) lost.add('mirrored repeats');
      // Few readers follow -imfchan, so one channel of an image becomes a grey image.
      const copies = map.channel && map.path ? [{ path: map.path, channel: map.channel, to: [0, 1, 2] }] : undefined;
      const recipe: Recipe = copies ? { alpha: 'keep', copies } : images.recipe(look, slot, map);
      lines.push(mapLine(slot, map, await fileFor(recipe)));
      if (slot === 'diffuse' && isAlphaDeclared && look.usesDiffuseAlpha && !look.isInvisible)
        lines.push(mapLine('opacity', map, await fileFor({ ...recipe, isMask: true })));
    }
    return lines;
  };

  const names = uniqueNames([...model.materials.map(({ name }) => name), 'default']);
  // OBJ has no way back to "no material", so a part without one that follows a part with one needs its own.
  const needsDefault = model.parts.some(({ material }, index) => material < 0 && model.parts[index - 1]?.material >= 0);
  const blocks: string[] = [];
  for (const [index, look] of images.appearances.slice(0, needsDefault ? undefined : -1).entries()) {
    const stored = model.materials.at(index);
    const lines = [
      `newmtl ${names[index]}`,
      `Ka ${numbers(...look.ambient)}`,
      `Kd ${numbers(...look.diffuse)}`,
      `Ks ${numbers(...look.specular)}`,
      `Ke ${numbers(...look.emissive)}`,
      `Ns ${numbers(look.shininess)}`,
      `d ${numbers(look.opacity)}`,
      `illum ${ILLUMINATION[look.lighting]}`,
      ...(look.pbr ? [`Pr ${numbers(look.pbr.roughness)}`, `Pm ${numbers(look.pbr.metallic)}`] : []),
      ...(await mapLines(look, stored?.alphaMode !== 'auto')),
    ];
    blocks.push(`${lines.join('\n')}\n`);
  }
  if (lost.size > 0)
    context.diagnostics.push({
      severity: 'warning',
      message: `MTL has no place for ${[...lost].join(' or ')}. An export as GLB keeps all.`,
    });
  const text = Buffer.from(blocks.join('\n'));
  return { library: await context.addBeside(parse(context.path).name, '.mtl', text), names };
}

async function encode(source: Model, context: WriteContext): Promise<AsyncGenerator<Uint8Array>> {
  const model = withUsedMaterials(source);
  context.diagnostics.push(...motionLeftOut(model, 'OBJ'));
  return objText(model, model.materials.length > 0 ? await writeLibrary(model, context) : undefined, context.task);
}

export const writer: FormatWriter<Model> = { encode };
