// What materials use each image for. Only the files that define them can tell.
import { homedir } from 'node:os';
import { normalize } from 'pathe';
import { LRUCache } from 'lru-cache';
import { HEAD_BYTES } from '../asset/format';
import type { Material } from '../asset/model';
import { FORMATS } from '../catalog/formats';
import { readStartOnDisk, statOnDisk } from '../io/disk';
import { memoised } from '../io/memoised';
import { childOf, extensionOf, folderOf, upwardsFrom } from '../io/paths';
import { versionIn } from '../io/versions';
import { type Folders, statIfAllowed } from './folders';
import { type CookOptions, type Slot, SLOTS } from './importer';
import type { Access } from './access';

/** For `model/maps/4k/bricks/normal.png`. */
const FOLDERS_ABOVE = 3;
/** A folder with more is no model's own, and listing them all would slow a single cook. */
const MAX_SIBLINGS = 64;

/** A larger one counts when it is cooked or in the project, but is not read just for lying near an image. */
const MAX_NEARBY_BYTES = 64_000_000;

const LIBRARY_FORMATS = new Map(
  FORMATS.flatMap((format) => format.materialExtensions?.map((extension) => [extension, format] as const) ?? []),
);

/** Whether the file defines materials. */
export const isLibrary = (path: string): boolean => LIBRARY_FORMATS.has(extensionOf(path));

/** One material's use of an image. */
interface Use {
  image: string;
  slot: Slot;
  alphaCutoff?: number;
  library: string;
}

export interface SlotOptions {
  options: Partial<CookOptions>;
  library: string;
}

interface Library {
  version: string;
  uses: Use[];
  lookups: [folder: string, name: string, found: string | undefined][];
}

/** Each hover and badge looks at the libraries near its file, and a model that holds its materials is large. */
let libraries: LRUCache<string, Library> | undefined;

function diffuseSlot({ alphaMode, opacity, maps }: Material): Slot {
  if (alphaMode === 'auto') return opacity < 1 || maps.opacity ? 'diffuse' : 'diffuse-solid';
  return alphaMode === 'cutout' || alphaMode === 'opaque' ? `diffuse-${alphaMode}` : 'diffuse-blended';
}

function slotOf(name: string, image: string, material: Material): Slot | undefined {
  if (name === 'diffuse') return diffuseSlot(material);
  if (name === 'normal' || name === 'bump') return name;
  if (name === 'specular' || name === 'emissive') return 'color';
  // An ambient map is colour in some files and occlusion in others, and an opacity map is often the colour map's alpha.
  return name === 'ambient' || (name === 'opacity' && image === material.maps.diffuse?.path) ? undefined : 'data';
}

export function usesIn(materials: readonly Material[], library: string): Use[] {
  return materials.flatMap((material) =>
    Object.entries(material.maps).flatMap(([name, { path: image }]) => {
      const slot = image && slotOf(name, image, material);
      return slot ? { image, slot, alphaCutoff: material.alphaCutoff, library } : [];
    }),
  );
}

/** Of one image. Whatever the order in which libraries are read, the same use wins. */
export function slotOptionsOf(uses: readonly Use[]): SlotOptions | undefined {
  if (uses.length === 0) return undefined;
  const isData = ({ slot }: Use): boolean => slot === 'normal' || slot === 'bump' || slot === 'data';
  const first = uses.reduce((best, use) => {
    const order = SLOTS.indexOf(use.slot) - SLOTS.indexOf(best.slot);
    return order < 0 || (order === 0 && use.library < best.library) ? use : best;
  });
  const { slot, alphaCutoff, library } = first;
  // A use as data also overrides the role that helio.json gives to the whole project.
  if (isData(first)) return { library, options: { slot, role: 'auto' } };
  if (slot !== 'color' && uses.some(isData)) return { library, options: { slot: 'diffuse-and-data' } };
  return { library, options: slot === 'diffuse-cutout' ? { slot, alphaCutoff } : { slot } };
}

export class MaterialSlots {
  private readonly uses = new Map<string, Use[]>();
  private readonly known = new Set<string>();
  private readonly unread: string[] = [];

  constructor(
    private readonly folders: Folders,
    private readonly access: Access,
  ) {}

  addLibrary(path: string): void {
    if (isLibrary(path) && this.known.size < this.known.add(path).size) this.unread.push(path);
  }

  /** Those in the folder, in a few above it and in those beside it, without leaving its repository. */
  readonly addLibrariesNear = memoised((folder) => {
    const home = normalize(homedir());
    for (const [height, above] of [...upwardsFrom(folder)].slice(0, FOLDERS_ABOVE + 1).entries()) {
      if (!this.access.allowsFolder(folder, above)) return;
      this.addLibrariesIn(above);
      if (above === home || above.endsWith('/')) return;
      if (height === 1) this.addLibrariesBelow(above);
      if (this.folders.entries(above).has('.git')) return;
    }
  });

  of(image: string): SlotOptions | undefined {
    this.addLibrariesNear(folderOf(image));
    for (const library of this.unread.splice(0)) this.read(library);
    return slotOptionsOf(this.uses.get(image) ?? []);
  }

  private readonly addLibrariesIn = memoised((folder) => {
    for (const { name, type } of this.folders.entries(folder).values())
      if (type === 'file' && isLibrary(name) && (statIfAllowed(childOf(folder, name))?.size ?? 0) <= MAX_NEARBY_BYTES)
        this.addLibrary(childOf(folder, name));
  });

  private readonly addLibrariesBelow = memoised((folder) => {
    const inner = [...this.folders.entries(folder).values()].filter(
      ({ type, isLink }) => type === 'directory' && !isLink,
    );
    if (inner.length <= MAX_SIBLINGS) for (const { name } of inner) this.addLibrariesIn(childOf(folder, name));
  });

  private usesOf(path: string): Use[] {
    const stat = this.access.allowsReading(path) ? statOnDisk(path) : undefined;
    if (stat?.type !== 'file') return [];
    const references = this.access.referencesOf(path);
    libraries ??= new LRUCache({ max: 10_000 });
    const [known, version] = [libraries.get(path), versionIn(stat)];
    if (
      known?.version === version &&
      known.lookups.every(([folder, name, found]) => references.findNow(folder, name) === found)
    )
      return known.uses;
    const lookups: Library['lookups'] = [];
    const find = (folder: string, name: string): string | undefined => {
      const found = references.findNow(folder, name);
      lookups.push([folder, name, found]);
      return found;
    };
    const context = { path, diagnostics: [], dependencies: { find, read: () => undefined } };
    const reader = LIBRARY_FORMATS.get(extensionOf(path))?.reader();
    const readStart = (length = Infinity): Uint8Array => {
      const bytes = new Uint8Array(Math.min(length, stat.size));
      return bytes.subarray(0, readStartOnDisk(path, bytes));
    };
    const materials = reader?.materials?.(readStart(reader.materialBytes?.(readStart(HEAD_BYTES))), context);
    const uses = usesIn(materials ?? [], path);
    libraries.set(path, { version, uses, lookups });
    return uses;
  }

  private read(library: string): void {
    try {
      for (const use of this.usesOf(library)) {
        if (!this.uses.get(use.image)?.push(use)) this.uses.set(use.image, [use]);
      }
    } catch {
      // It is reported when its model is cooked.
    }
  }
}
