// The PBR0 chunk: what glTF's materials have beyond an MTL's. It has a row for each material and each map of PART.
import { AssetError } from '../../asset/diagnostics';
import type { Material, TextureMap } from '../../asset/model';
import type { Field } from '../../asset/records';
import { dataView } from '../../io/byteSource';
import { CUTOUT_THRESHOLD } from '../../mesh/draw/appearance';
import { encodeRows, SLOTS, typesOf, valueAt } from './partChunk';

/** Numbered in the file by their place here. */
const ALPHA_MODES: Material['alphaMode'][] = [
  'auto',
  'opaque',
  'cutout',
  'blend',
  'overlay',
  'overlay-depth',
  'additive',
];
const [IS_PBR, IS_ONE_SIDED] = [1, 2];
const [MIRRORS_U, MIRRORS_V, IS_NEAREST] = [1, 2, 4];

const u32 = (name: string): Field => ({ name, type: 'u32' });
const f32 = (name: string): Field => ({ name, type: 'f32' });

export const SHADING_COUNTS = ['Material count', 'Map count'].map(u32);
/** Every value takes four bytes. */
export const SHADING_ROWS = {
  materials: [
    ...['Flags', 'Alpha mode'].map(u32),
    ...['Metallic', 'Roughness', 'Alpha cutoff', 'Emissive strength'].map(f32),
  ],
  maps: [...['Flags', 'Channel'].map(u32), f32('Rotation')],
};

/** In the order of PART's table. */
const mapsOf = (materials: Material[]): TextureMap[] =>
  materials.flatMap(({ maps }) => SLOTS.flatMap((slot) => maps[slot] ?? []));

function materialRow({
  pbr,
  twoSided,
  alphaMode,
  alphaCutoff = CUTOUT_THRESHOLD,
  emissiveStrength = 1,
}: Material): number[] {
  const flags = (pbr ? IS_PBR : 0) | (twoSided ? 0 : IS_ONE_SIDED);
  return [
    flags,
    ALPHA_MODES.indexOf(alphaMode),
    pbr?.metallic ?? 0,
    pbr?.roughness ?? 1,
    alphaCutoff,
    emissiveStrength,
  ];
}

function mapRow({ mirror, isNearest, channel = 0, rotation = 0 }: TextureMap): number[] {
  return [
    (mirror?.[0] ? MIRRORS_U : 0) | (mirror?.[1] ? MIRRORS_V : 0) | (isNearest ? IS_NEAREST : 0),
    channel,
    rotation,
  ];
}

/** Undefined when PART says it all. */
export function encodeShadingChunk(materials: Material[]): Uint8Array | undefined {
  const tables = { materials: materials.map(materialRow), maps: mapsOf(materials).map(mapRow) };
  if (!tables.materials.some(([flags, alphaMode]) => flags || alphaMode) && !tables.maps.flat().some(Boolean))
    return undefined;
  const rows: [number[], Field[]][] = [
    [[tables.materials.length, tables.maps.length], SHADING_COUNTS],
    ...(['materials', 'maps'] as const).flatMap((name) =>
      tables[name].map((row): [number[], Field[]] => [row, SHADING_ROWS[name]]),
    ),
  ];
  return encodeRows(rows.map(([row, fields]) => [row, typesOf(fields)]));
}

/** Adds to the materials of the PART chunk. @param offset Of the chunk, for the position of a fault. */
export function applyShadingChunk(payload: Uint8Array, offset: number, materials: Material[]): void {
  const fail = (what: string): never => {
    throw new AssetError(
      `The PBR0 chunk is damaged: ${what}. The materials are drawn without it. Cook the mesh again.`,
      { offset },
    );
  };
  const view = dataView(payload);
  let at = 0;
  const next = (fields: Field[]): number[] =>
    fields.map(({ type }) =>
      at + 4 > payload.length
        ? fail('its tables run past its end')
        : (valueAt(view, (at += 4) - 4, type) ?? fail('a value is not a finite number')),
    );
  const [materialCount, mapCount] = next(SHADING_COUNTS);
  const maps = mapsOf(materials);
  if (materialCount !== materials.length || mapCount !== maps.length)
    fail('its counts are not those of the PART chunk before it');
  const [materialRows, mapRows] = [
    materials.map(() => next(SHADING_ROWS.materials)),
    maps.map(() => next(SHADING_ROWS.maps)),
  ];
  materialRows.forEach(([flags, alphaMode, metallic, roughness, alphaCutoff, emissiveStrength], index) => {
    const material = Object.assign(materials[index], {
      twoSided: !(flags & IS_ONE_SIDED),
      alphaMode: ALPHA_MODES[alphaMode] ?? 'auto',
    });
    if (flags & IS_PBR) material.pbr = { metallic, roughness };
    if (alphaCutoff !== CUTOUT_THRESHOLD) material.alphaCutoff = alphaCutoff;
    if (emissiveStrength !== 1) material.emissiveStrength = emissiveStrength;
  });
  mapRows.forEach(([flags, channel, rotation], index) => {
    const map = maps[index];
    if (flags & (MIRRORS_U | MIRRORS_V)) map.mirror = [(flags & MIRRORS_U) !== 0, (flags & MIRRORS_V) !== 0];
    if (flags & IS_NEAREST) map.isNearest = true;
    if (channel !== 0) map.channel = channel & 3;
    if (rotation !== 0) map.rotation = rotation;
  });
}
