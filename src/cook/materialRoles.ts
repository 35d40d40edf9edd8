// Which images are bump or normal maps. Only the material libraries that name them can tell.
import { homedir } from 'node:os';
import { normalize } from 'pathe';
import type { Material } from '../asset/model';
import { FORMATS } from '../catalog/formats';
import { readOnDisk, statOnDisk } from '../io/disk';
import { memoised } from '../io/memoised';
import { childOf, extensionOf, folderOf, upwardsFrom } from '../io/paths';
import type { Folders } from './folders';
import type { CookOptions } from './importer';
import type { Access } from './access';

/** For `model/maps/4k/bricks/normal.png`. */
const FOLDERS_ABOVE = 3;
/** A folder with more is no model's own, and listing them all would slow a single cook. */
const MAX_SIBLINGS = 64;

const MAX_LIBRARY_BYTES = 64_000_000;

const LIBRARY_FORMATS = new Map(
  FORMATS.flatMap((format) => format.materialExtensions?.map((extension) => [extension, format] as const) ?? []),
);

/** Whether the file defines materials. */
export const isLibrary = (path: string): boolean => LIBRARY_FORMATS.has(extensionOf(path));

const SLOT_OPTIONS = {
  bump: { colorSpace: 'linear' },
  normal: { colorSpace: 'linear', normalMap: true },
} as const;

interface Role {
  slot: keyof typeof SLOT_OPTIONS;
  options: Partial<CookOptions>;
  library: string;
}

/** Whatever the order in which libraries are read, the same one wins. */
function outranks(role: Role, other: Role | undefined): boolean {
  return !other || (role.slot === other.slot ? role.library < other.library : role.slot === 'normal');
}

export class MaterialRoles {
  private readonly roles = new Map<string, Role>();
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

  of(image: string): Role | undefined {
    this.addLibrariesNear(folderOf(image));
    for (const library of this.unread.splice(0)) this.read(library);
    return this.roles.get(image);
  }

  private readonly addLibrariesIn = memoised((folder) => {
    for (const { name, type } of this.folders.entries(folder).values())
      if (type === 'file') this.addLibrary(childOf(folder, name));
  });

  private readonly addLibrariesBelow = memoised((folder) => {
    const inner = [...this.folders.entries(folder).values()].filter(
      ({ type, isLink }) => type === 'directory' && !isLink,
    );
    if (inner.length <= MAX_SIBLINGS) for (const { name } of inner) this.addLibrariesIn(childOf(folder, name));
  });

  private materialsIn(path: string): Material[] {
    const references = this.access.referencesOf(path);
    const dependencies = { find: references.findNow.bind(references), read: () => undefined };
    try {
      if (!this.access.allowsReading(path) || (statOnDisk(path)?.size ?? 0) > MAX_LIBRARY_BYTES) return [];
      const reader = LIBRARY_FORMATS.get(extensionOf(path))?.reader();
      return reader?.materials?.(readOnDisk(path), { path, diagnostics: [], dependencies }) ?? [];
    } catch {
      return []; // It is reported when its model is cooked.
    }
  }

  private read(library: string): void {
    for (const { maps } of this.materialsIn(library)) {
      for (const slot of ['bump', 'normal'] as const) {
        const image = maps[slot]?.path;
        const role = { slot, options: SLOT_OPTIONS[slot], library };
        if (image && outranks(role, this.roles.get(image))) this.roles.set(image, role);
      }
    }
  }
}
