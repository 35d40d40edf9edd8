// Finds a model's libraries and textures.
import { basename } from 'pathe';
import { formatBytes } from '../../asset/description';
import type { DecodeContext, Dependencies } from '../../asset/format';
import type { MapSlot, Material } from '../../asset/model';
import { memoised } from '../../io/memoised';
import { decodeText } from '../../io/text';
import type { NamedLine, ObjContents } from './contents';
import { FaultLog, quoted } from './faults';
import { type MtlMaterial, parseMtl } from './mtl';
import { candidatesFor } from './names';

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

class MaterialLoader {
  readonly materials: Material[] = [];
  readonly names = new Set<string>();
  readonly faults = new FaultLog();
  lacksLibrary = false;
  private readonly loaded = new Set<string>();

  constructor(private readonly context: DecodeContext) {}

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
    const { materials, diagnostics } = parseMtl(decodeText(bytes));
    // Any file can be named here, so one that is no library is not quoted.
    if (materials.length === 0) {
      return diagnostics.length > 0 ? warn('is not an MTL file: it has no “newmtl” line.') : undefined;
    }
    this.context.diagnostics.push(...diagnostics.map((diagnostic) => ({ ...diagnostic, file })));
    const find = memoised((image) => findFile(dependencies, image, file, path));
    for (const entry of materials) {
      this.register(entry, file);
      this.findImages(entry, file, find);
    }
  }

  private register({ material, line }: MtlMaterial, file: string): void {
    const { name } = material;
    if (this.names.has(name)) {
      const message = (): string => `${quoted(name)} is defined twice, and the first is used.${encodingHint(name)}`;
      this.faults.add('twice', 'warning', line, message, file);
    }
    this.names.add(name);
    this.materials.push(material);
  }

  private findImages(entry: MtlMaterial, file: string, find: (name: string) => string | null): void {
    for (const [slot, map] of Object.entries(entry.material.maps)) {
      const { name } = map;
      map.path = find(name);
      if (map.path !== null) continue;
      const message = (): string =>
        `The texture ${quoted(name)} was not found. Put it beside ${basename(file)}, or correct this line.${encodingHint(name)}`;
      this.faults.add('image', 'warning', entry.mapLines[slot as MapSlot] ?? entry.line, message, file);
    }
  }
}

/** Every material of the model's libraries, in order, with the paths of the images that exist. */
export function materialsOf({ libraries, usedMaterials }: ObjContents, context: DecodeContext): Material[] {
  const loader = new MaterialLoader(context);
  const asked = new Set<string>();
  for (const library of libraries) {
    if (!asked.has(library.name)) loader.loadLibrary(library);
    asked.add(library.name);
  }
  // A missing library explains every missing material. "(null)" and "None" are how Blender says that there is none.
  for (const [name, line] of loader.lacksLibrary ? [] : usedMaterials) {
    if (loader.names.has(name) || /^(\(null\)|None|default)?$/i.test(name)) continue;
    const cause = libraries.length === 0 ? 'the file has no “mtllib” line' : 'its libraries have no such “newmtl”';
    loader.faults.add('undefined', 'warning', line, () => `The material ${quoted(name)} is drawn plain, as ${cause}.`);
  }
  context.diagnostics.push(...loader.faults.diagnostics());
  return loader.materials;
}

/** Those of one library, whichever model uses it. */
export function libraryMaterials(bytes: Uint8Array, { path, dependencies }: DecodeContext): Material[] {
  const materials = parseMtl(decodeText(bytes)).materials.map(({ material }) => material);
  const find = memoised((name) => findFile(dependencies, name, path));
  for (const { maps } of materials) for (const map of Object.values(maps)) map.path = find(map.name);
  return materials;
}
