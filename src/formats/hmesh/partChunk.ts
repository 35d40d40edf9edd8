// The PART chunk: three counts, three tables of fixed-size rows, and the strings that the rows point to.
import { AssetError } from '../../asset/diagnostics';
import {
  defaultMaterial,
  type MapSlot,
  type Material,
  type ModelPart,
  type TextureMap,
  type Vec3,
} from '../../asset/model';
import type { Field } from '../../asset/records';
import { dataView } from '../../io/byteSource';
import { decodeText } from '../../io/text';

/** Numbered in the file by their place here. */
export const SLOTS: MapSlot[] = [
  'diffuse',
  'ambient',
  'specular',
  'shininess',
  'emissive',
  'opacity',
  'bump',
  'normal',
  'metallic',
  'roughness',
  'occlusion',
];
const LIGHTING: Material['lighting'][] = ['unlit', 'diffuse', 'specular'];

export const PART_COUNTS: Field[] = ['Part count', 'Material count', 'Map count'].map((name) => ({
  name,
  type: 'u32',
}));

/** Every value takes four bytes. A name or path is the offset of a string. */
export const PART_ROWS = {
  parts: [
    { name: 'First triangle', type: 'u32' },
    { name: 'Triangle count', type: 'u32' },
    { name: 'Material', type: 'i32' },
    { name: 'Object name', type: 'u32' },
    { name: 'Group name', type: 'u32' },
    { name: 'Missing material name', type: 'u32' },
  ],
  materials: [
    { name: 'Name', type: 'u32' },
    { name: 'Lighting', type: 'u32' },
    { name: 'Shininess', type: 'f32' },
    { name: 'Opacity', type: 'f32' },
    ...['Diffuse', 'Ambient', 'Specular', 'Emissive'].map((name): Field => ({ name, type: 'f32', count: 3 })),
  ],
  maps: [
    { name: 'Material', type: 'u32' },
    { name: 'Slot', type: 'u32' },
    { name: 'Cooked path', type: 'u32' },
    { name: 'Source path', type: 'u32' },
    { name: 'Clamp', type: 'u32' },
    { name: 'Strength', type: 'f32' },
    { name: 'Offset', type: 'f32', count: 2 },
    { name: 'Scale', type: 'f32', count: 2 },
  ],
} satisfies Record<string, Field[]>;

export type TableName = keyof typeof PART_ROWS;
export const TABLE_NAMES = Object.keys(PART_ROWS) as TableName[];

/** Relative to the mesh. `cooked` is empty for an image that has no cooked form. */
export interface TexturePaths {
  cooked: string;
  source: string;
}

export interface PartChunk {
  parts: ModelPart[];
  materials: Material[];
  /** For each map of the materials. */
  textures: Map<TextureMap, TexturePaths>;
}

export interface PartLayout {
  tables: Record<TableName, { offset: number; count: number; stride: number }>;
  stringsOffset: number;
}

export function typesOf(fields: Field[]): Field['type'][] {
  return fields.flatMap(({ type, count = 1 }) => Array<Field['type']>(count).fill(type));
}

type Row = [values: number[], types: Field['type'][]];

export function encodeRows(rows: Row[]): Uint8Array {
  const view = new DataView(new ArrayBuffer(rows.reduce((size, [values]) => size + values.length * 4, 0)));
  let at = 0;
  for (const [values, types] of rows)
    values.forEach((value, column) =>
      view[types[column] === 'f32' ? 'setFloat32' : 'setUint32']((at += 4) - 4, value, true),
    );
  return new Uint8Array(view.buffer);
}

/** Undefined for a float that is not finite. */
export function valueAt(view: DataView, at: number, type: Field['type']): number | undefined {
  if (type !== 'f32') return type === 'i32' ? view.getInt32(at, true) : view.getUint32(at, true);
  const number = Number(view.getFloat32(at, true).toPrecision(7)); // 0.8, not 0.800000011920929.
  return Number.isFinite(number) ? number : undefined;
}

/** Offsets are from the start of the payload. */
function partLayout(counts: readonly number[]): PartLayout {
  let end = PART_COUNTS.length * 4;
  const tables = TABLE_NAMES.map((name, index) => {
    const table = { offset: end, count: counts[index], stride: typesOf(PART_ROWS[name]).length * 4 };
    end += table.count * table.stride;
    return [name, table];
  });
  return { tables: Object.fromEntries(tables) as PartLayout['tables'], stringsOffset: end };
}

export function encodePartChunk({ parts, materials, textures }: PartChunk): Uint8Array {
  const offsets = new Map([['', 0]]);
  let stringBytes = 1;
  const string = (raw = ''): number => {
    const text = raw.replaceAll('\0', '');
    if (!offsets.has(text)) {
      offsets.set(text, stringBytes);
      stringBytes += Buffer.byteLength(text) + 1;
    }
    return offsets.get(text) ?? 0;
  };
  const rows: Record<TableName, number[][]> = {
    parts: parts.map(({ first, count, material, object, group, missingMaterial }) => [
      ...[first, count, material],
      ...[object, group, missingMaterial].map(string),
    ]),
    materials: materials.map(({ name, lighting, shininess, opacity, diffuse, ambient, specular, emissive }) =>
      [string(name), LIGHTING.indexOf(lighting), shininess, opacity, diffuse, ambient, specular, emissive].flat(),
    ),
    maps: materials.flatMap(({ maps }, material) =>
      SLOTS.flatMap((name, slot) => {
        const map = maps[name];
        if (!map) return [];
        const { clamp = [false, false], strength = 1, offset = [0, 0], scale = [1, 1] } = map;
        const paths = [textures.get(map)?.cooked, textures.get(map)?.source].map(string);
        return [[material, slot, ...paths, Number(clamp[0]) + 2 * Number(clamp[1]), strength, ...offset, ...scale]];
      }),
    ),
  };
  const counts = TABLE_NAMES.map((name) => rows[name].length);
  const tables = TABLE_NAMES.flatMap((name) => {
    const types = typesOf(PART_ROWS[name]);
    return rows[name].map((row): Row => [row, types]);
  });
  return Buffer.concat([
    encodeRows([[counts, typesOf(PART_COUNTS)], ...tables]),
    Buffer.from(`${[...offsets.keys()].join('\0')}\0`),
  ]);
}

/** Each string by its offset in the table. */
export function stringsOf(table: Uint8Array): Map<number, string> {
  const strings = new Map<number, string>();
  for (let at = 0, end = table.indexOf(0); end >= 0; at = end + 1, end = table.indexOf(0, at)) {
    strings.set(at, decodeText(table.subarray(at, end)));
  }
  return strings;
}

/** Undefined when the counts or their tables do not fit in the payload. */
export function layoutOfPayload(payload: Uint8Array): PartLayout | undefined {
  if (payload.length < PART_COUNTS.length * 4) return undefined;
  const layout = partLayout(PART_COUNTS.map((_, index) => dataView(payload).getUint32(index * 4, true)));
  return layout.stringsOffset <= payload.length ? layout : undefined;
}

/** @param fileOffset Of the payload, for the position of a fault. */
export function decodePartChunk(payload: Uint8Array, fileOffset: number, triangleCount: number): PartChunk {
  let rowOffset = 0;
  const fail = (what: string): never => {
    const message = `The PART chunk is damaged: ${what}. The mesh is drawn without materials. Cook it again.`;
    throw new AssetError(message, { offset: fileOffset + rowOffset });
  };
  const { tables, stringsOffset } = layoutOfPayload(payload) ?? fail('its tables run past its end');
  const view = dataView(payload);
  const strings = stringsOf(payload.subarray(stringsOffset));
  const string = (offset: number): string => strings.get(offset) ?? fail(`no string starts at ${offset}`);
  const readRows = <Read>(name: TableName, read: (values: number[]) => Read): Read[] => {
    const types = typesOf(PART_ROWS[name]);
    return Array.from({ length: tables[name].count }, (_, row) => {
      rowOffset = tables[name].offset + row * tables[name].stride;
      return read(
        types.map(
          (type, column) => valueAt(view, rowOffset + column * 4, type) ?? fail('a value is not a finite number'),
        ),
      );
    });
  };

  let covered = 0;
  const parts = readRows('parts', ([first, count, material, object, group, missing]): ModelPart => {
    if (first !== covered) fail('a part does not start where the one before it ends');
    if (material < -1 || material >= tables.materials.count) fail(`there is no material ${material}`);
    covered += count;
    const part = {
      object: string(object),
      group: string(group),
      material,
      primitive: 'triangles',
      first,
      count,
    } as const;
    return string(missing) === '' ? part : { ...part, missingMaterial: string(missing) };
  });
  if (covered !== triangleCount) fail(`its parts have ${covered} triangles, and the mesh has ${triangleCount}`);
  const materials = readRows('materials', ([name, lighting, shininess, opacity, ...channels]): Material => {
    const [diffuse, ambient, specular, emissive] = [0, 3, 6, 9].map((at) => channels.slice(at, at + 3) as Vec3);
    const surface = { diffuse, ambient, specular, emissive, shininess, opacity };
    return { ...defaultMaterial(string(name)), ...surface, lighting: LIGHTING.at(lighting) ?? 'specular' };
  });
  const textures: PartChunk['textures'] = new Map();
  readRows('maps', ([material, slot, cooked, source, clamp, strength, u, v, uScale, vScale]) => {
    const { maps } = materials.at(material) ?? fail(`there is no material ${material}`);
    if (slot >= SLOTS.length) return; // A later version's.
    const map: TextureMap = { name: string(cooked) || string(source), path: null };
    if (u !== 0 || v !== 0) map.offset = [u, v];
    if (uScale !== 1 || vScale !== 1) map.scale = [uScale, vScale];
    if (clamp !== 0) map.clamp = [(clamp & 1) !== 0, (clamp & 2) !== 0];
    if (strength !== 1) map.strength = strength;
    maps[SLOTS[slot]] = map;
    textures.set(map, { cooked: string(cooked), source: string(source) });
  });
  return { parts, materials, textures };
}
