// Finds a model's libraries and textures.
import { basename } from 'pathe';
import { formatBytes } from '../../asset/description';
import type { DecodeContext, Dependencies } from '../../asset/format';
import type { MapSlot, Material } from '../../asset/model';
import { memoised } from '../../io/memoised';
import { decodeText } from '../../io/text';
import type { NamedLine, ObjContents } from './contents';
import { FaultLog, quoted } from '../faults';
import { type MtlMaterial, parseMtl } from './mtl';
import { candidatesFor, decodeKeepingBytes } from './names';

/** A hundred thousand materials take about 20 MB. */
export const MAX_MTL_BYTES = 64_000_000;

/** The first of `candidatesFor` that exists. */
export function findFile(dependencies: Dependencies, name: string, ...referrers: string[]): string | null {
  for (const candidate of candidatesFor(name, ...referrers)) {
    const found = dependencies.find(candidate.folder, candidate.name);
    if (found !== undefined) return found;
  }
  return null;
}

/** Text in a legacy code page reads as replacement characters, and then no longer names its file. */
const encodingHint = (name: string): string => (name.includes('\uFFFD') ? ' Save this file as UTF-8.' : '');

export interface ObjMaterials {
  /** Every one of the model's libraries, in order. One that the model does not use has no maps. */
  materials: Material[];
  /** Of the material that faces get after this `usemtl`, or before any. -1 for none. */
  indexOf(name: string | undefined): number;
}

class MaterialLoader {
  readonly entries: (MtlMaterial & { file: string })[] = [];
  readonly indices = new Map<string, number>();
  readonly faults = new FaultLog();
  lacksLibrary = false;
  private readonly loaded = new Set<string>();
  private readonly imageFinders;

  constructor(private readonly context: DecodeContext) {
    this.imageFinders = memoised((file) =>
      memoised((name) => findFile(context.dependencies, name, file, context.path)),
    );
  }

  loadLibrary({ name, line }: NamedLine): void {
    const { dependencies, path } = this.context;
    const warn = (problem: string): void => {
      this.lacksLibrary = true;
      this.faults.add('library', 'warning', line, () => `The material library ${quoted(name)} ${problem}`);
    };
    const file = findFile(dependencies, name, path);
    if (!file) return warn(`was not found. Put it beside the model, or correct this line.${encodingHint(name)}`);
    if (this.loaded.has(file)) return;
    this.loaded.add(file);
    const bytes = dependencies.read(file, MAX_MTL_BYTES);
    if (!bytes) return warn(`cannot be read, or is over the limit of ${formatBytes(MAX_MTL_BYTES)}.`);
    const { materials, diagnostics } = parseMtl(decodeKeepingBytes(bytes));
    // Any file can be named here, so one that is no library is not quoted.
    if (materials.length === 0) {
      return diagnostics.length > 0 ? warn('is not an MTL file: it has no “newmtl” line.') : undefined;
    }
    this.context.diagnostics.push(...diagnostics.map((diagnostic) => ({ ...diagnostic, file })));
    for (const entry of materials) {
      const message = (): string => `${quoted(entry.key)} is defined twice, and the first is used.`;
      if (this.indices.has(entry.key)) this.faults.add('twice', 'warning', entry.line, message, file);
      else this.indices.set(entry.key, this.entries.length);
      this.entries.push({ ...entry, file });
    }
  }

  findImages({ material, mapLines, line, file }: MtlMaterial & { file: string }): Material {
    for (const [slot, map] of Object.entries(material.maps)) {
      const { name } = map;
      map.path = this.imageFinders(file)(name);
      if (map.path !== null) continue;
      const message = (): string =>
        `The texture ${quoted(name)} was not found. Put it beside ${basename(file)}, or correct this line.${encodingHint(name)}`;
      this.faults.add('image', 'warning', mapLines[slot as MapSlot] ?? line, message, file);
    }
    return material;
  }
}

export function materialsOf({ libraries, usedMaterials }: ObjContents, context: DecodeContext): ObjMaterials {
  const loader = new MaterialLoader(context);
  const { entries, indices, faults } = loader;
  const asked = new Set<string>();
  for (const library of libraries) {
    if (!asked.has(library.name)) loader.loadLibrary(library);
    asked.add(library.name);
  }
  // A missing library explains every missing material. "(null)" and "None" are how Blender says that there is none.
  for (const [name, line] of loader.lacksLibrary ? [] : usedMaterials) {
    if (indices.has(name) || /^(\(null\)|None|default)?$/i.test(name)) continue;
    const cause = libraries.length === 0 ? 'the file has no “mtllib” line' : 'its libraries have no such “newmtl”';
    faults.add('undefined', 'warning', line, () => `The material ${quoted(name)} is drawn plain, as ${cause}.`);
  }
  // Scanners name a library of one material, and never say "usemtl".
  const implied = usedMaterials.size === 0 && entries.length === 1 ? 0 : -1;
  if (usedMaterials.size === 0 && entries.length > 1)
    faults.add(
      'unused',
      'warning',
      libraries[0].line,
      () => 'The model is drawn plain, as it has no “usemtl” line that picks one of this library’s materials.',
    );
  const indexOf = (name?: string): number => (name === undefined ? implied : (indices.get(name) ?? -1));
  const used = new Set([undefined, ...usedMaterials.keys()].map(indexOf));
  const materials = entries.map((entry, index) =>
    used.has(index) ? loader.findImages(entry) : { ...entry.material, maps: {} },
  );
  context.diagnostics.push(...faults.diagnostics());
  return { materials, indexOf };
}

/** Those of one library, whichever model uses it. */
export function libraryMaterials(bytes: Uint8Array, { path, dependencies }: DecodeContext): Material[] {
  const materials = parseMtl(decodeText(bytes)).materials.map(({ material }) => material);
  const find = memoised((name) => findFile(dependencies, name, path));
  for (const { maps } of materials) for (const map of Object.values(maps)) map.path = find(map.name);
  return materials;
}
