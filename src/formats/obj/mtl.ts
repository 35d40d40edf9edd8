import type { Diagnostic } from '../../asset/diagnostics';
import { colorBesideMap, defaultMaterial, type MapSlot, type Material, type Vec3 } from '../../asset/model';
import { clamp } from '../../asset/numbers';
import { FaultLog, quoted } from '../faults';
import { parseMapArgument, splitStatement } from './names';

export interface MtlMaterial {
  /** Its maps' paths are null: nothing has been looked for yet. */
  material: Material;
  /** Its name as `usemtl` must have it: see `decodeKeepingBytes`. */
  key: string;
  /** Of its `newmtl`, from 1. */
  line: number;
  mapLines: Partial<Record<MapSlot, number>>;
}

type ColorName = 'diffuse' | 'ambient' | 'specular' | 'emissive';

const COLORS = new Map<string, ColorName>([
  ['kd', 'diffuse'],
  ['ka', 'ambient'],
  ['ks', 'specular'],
  ['ke', 'emissive'],
]);

const MAPS = new Map<string, MapSlot>([
  ...[...COLORS].map(([keyword, slot]): [string, MapSlot] => [`map_${keyword}`, slot]),
  ['map_ns', 'shininess'],
  ['map_d', 'opacity'],
  ['map_opacity', 'opacity'],
  ['bump', 'bump'],
  ['map_bump', 'bump'],
  ['norm', 'normal'],
  ['map_kn', 'normal'],
  ['map_normal', 'normal'],
  ['map_pr', 'roughness'],
  ['map_pm', 'metallic'],
]);

const SCALARS = new Set(['ns', 'd', 'tr', 'illum', 'pr', 'pm']);

/** Blender's. */
const DEFAULT_ROUGHNESS = 0.5;

/** Refraction, sheen, clear coat and anisotropy, which a Material has no place for. */
const IGNORED = new Set(['ni', 'tf', 'kt', 'kr', 'km', 'sharpness', 'ps', 'pc', 'pcr', 'aniso', 'anisor']);

/** Whether this keyword, in lower case, is followed by an image's name, drawn or not. */
export function isMapKeyword(keyword: string): boolean {
  return /^(map_(?!aat$).*|bump|norm|disp|decal|refl)$/.test(keyword);
}

/** A material being read, with the scalars as written and the colours that it has set. */
interface Draft extends MtlMaterial {
  scalars: Partial<Record<string, number>>;
  colors: Set<ColorName>;
}

function finish({ material, key, line, mapLines, scalars, colors }: Draft): MtlMaterial {
  const { d, tr, ns, illum, pr, pm } = scalars;
  // MeshLab and others write "Tr 1" for opaque, and nobody exports a surface that cannot be seen.
  material.opacity = clamp(d ?? (tr === undefined || tr >= 1 ? 1 : 1 - tr), 0, 1);
  if (ns !== undefined) material.shininess = clamp(ns, 0, 1e4);
  if (illum !== undefined && illum < 2) material.lighting = illum < 1 ? 'unlit' : 'diffuse';
  const { roughness, metallic } = material.maps;
  // A map is multiplied by its number, which Blender leaves out beside one.
  if (pr !== undefined || pm !== undefined || roughness || metallic)
    material.pbr = {
      metallic: clamp(pm ?? (metallic ? 1 : 0), 0, 1),
      roughness: clamp(pr ?? (roughness ? 1 : DEFAULT_ROUGHNESS), 0, 1),
    };
  if (material.maps.diffuse) material.diffuse = colorBesideMap(material.diffuse);
  for (const name of COLORS.values()) if (material.maps[name] && !colors.has(name)) material[name] = [1, 1, 1];
  return { material, key, line, mapLines };
}

/** The words up to a comment, as numbers. Undefined unless there is one and all are finite. */
function numbersOf(argument: string): number[] | undefined {
  const numbers = (argument.split('#')[0].match(/\S+/g) ?? []).filter((word) => word !== '-halo').map(Number);
  return numbers.length > 0 && numbers.every(Number.isFinite) ? numbers : undefined;
}

/** Gives what is wrong with the statement, if anything. */
function applyStatement(draft: Draft, keyword: string, argument: string, line: number): string | undefined {
  const [slot, color] = [MAPS.get(keyword), COLORS.get(keyword)];
  if (slot) {
    const map = parseMapArgument(argument);
    if (map.name === '') return 'names no image';
    draft.material.maps[slot] = { ...map, path: null };
    draft.mapLines[slot] = line;
  } else if (color) {
    const numbers = numbersOf(argument);
    if (!numbers || numbers.length === 2) return 'is not a colour of one or three numbers with decimal points';
    const [red, green = red, blue = red] = numbers;
    draft.material[color] = [red, green, blue].map((channel) => clamp(channel, 0, 1)) as Vec3;
    draft.colors.add(color);
  } else if (SCALARS.has(keyword)) {
    const value = numbersOf(argument)?.[0];
    if (value === undefined) return 'needs a number with a decimal point';
    draft.scalars[keyword] = value;
  } else if (!IGNORED.has(keyword) && !keyword.startsWith('map_') && !isMapKeyword(keyword)) {
    return 'is not an MTL statement';
  }
  return undefined;
}

/** Each statement with its first line. A backslash at the end of a line continues it, except in a comment. */
function* statementsOf(text: string): Generator<[statement: string, line: number]> {
  const lines = text.split(/\r\n?|\n/);
  for (let index = 0; index < lines.length; index++) {
    const first = index + 1;
    let statement = '';
    for (; index + 1 < lines.length && lines[index].trimEnd().endsWith('\\') && !lines[index].includes('#'); index++) {
      statement += `${lines[index].trimEnd().slice(0, -1)} `;
    }
    yield [statement + lines[index], first];
  }
}

/** Never throws: a statement that cannot be read is skipped with a warning. */
export function parseMtl(text: string): { materials: MtlMaterial[]; diagnostics: Diagnostic[] } {
  const drafts: Draft[] = [];
  const faults = new FaultLog();
  for (const [statement, line] of statementsOf(text)) {
    const { keyword, argument } = splitStatement(statement);
    if (keyword === '') continue;
    if (keyword === 'newmtl') {
      drafts.push({
        material: defaultMaterial(argument.toWellFormed()),
        key: argument,
        line,
        mapLines: {},
        scalars: {},
        colors: new Set(),
      });
      continue;
    }
    const draft = drafts.at(-1);
    const problem = draft ? applyStatement(draft, keyword, argument.toWellFormed(), line) : 'comes before any “newmtl”';
    if (problem)
      faults.add(problem, 'warning', line, () => `${quoted(statement.trim())} ${problem}, so it is skipped.`);
  }
  const materials = drafts.map(finish);
  for (const { material, line } of materials.filter((entry) => entry.material.opacity === 0)) {
    faults.add(
      'invisible',
      'warning',
      line,
      () => `${quoted(material.name)} cannot be seen: it has “d 0”. Opaque is “d 1”.`,
    );
  }
  return { materials, diagnostics: faults.diagnostics() };
}
