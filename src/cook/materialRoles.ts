// Which images are bump or normal maps. Only the material libraries that name them can tell.
import { homedir } from 'node:os';
import { normalize } from 'pathe';
import { MAX_MTL_BYTES } from '../formats/obj/materials';
import { parseMtl } from '../formats/obj/mtl';
import { candidatesFor } from '../formats/obj/names';
import { readOnDisk, statOnDisk } from '../io/disk';
import { memoised } from '../io/memoised';
import { childOf, extensionOf, folderOf, upwardsFrom } from '../io/paths';
import { decodeText } from '../io/text';
import type { Folders } from './folders';
import type { CookOptions } from './importer';
import type { Reach } from './reach';

/** For `model/maps/4k/bricks/normal.png`. */
const FOLDERS_ABOVE = 3;
/** A folder with more is no model's own, and listing them all would slow a single cook. */
const MAX_SIBLINGS = 64;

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

/** A library that cannot be read is reported when its model is cooked. */
function libraryText(path: string): string {
  try {
    return (statOnDisk(path)?.size ?? 0) > MAX_MTL_BYTES ? '' : decodeText(readOnDisk(path));
  } catch {
    return '';
  }
}

export class MaterialRoles {
  private readonly roles = new Map<string, Role>();
  private readonly known = new Set<string>();
  private readonly unread: string[] = [];

  constructor(
    private readonly folders: Folders,
    private readonly reach: Reach,
  ) {}

  addLibrary(path: string): void {
    if (this.known.size < this.known.add(path).size) this.unread.push(path);
  }

  /** Those in the folder, in a few above it and in those beside it, without leaving its repository. */
  readonly addLibrariesNear = memoised((folder) => {
    const home = normalize(homedir());
    for (const [height, above] of [...upwardsFrom(folder)].slice(0, FOLDERS_ABOVE + 1).entries()) {
      if (!this.reach.allowsFolder(folder, above)) return;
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
      if (type === 'file' && extensionOf(name) === '.mtl') this.addLibrary(childOf(folder, name));
  });

  private readonly addLibrariesBelow = memoised((folder) => {
    const inner = [...this.folders.entries(folder).values()].filter(
      ({ type, isLink }) => type === 'directory' && !isLink,
    );
    if (inner.length <= MAX_SIBLINGS) for (const { name } of inner) this.addLibrariesIn(childOf(folder, name));
  });

  private read(library: string): void {
    if (!this.reach.allowsReading(library)) return;
    const text = libraryText(library);
    if (!/bump|norm|map_kn/i.test(text)) return;
    const references = this.reach.referencesOf(library);
    const find = memoised((name) =>
      candidatesFor(name, library).reduce<string | undefined>(
        (found, place) => found ?? references.findNow(place.folder, place.name),
        undefined,
      ),
    );
    for (const { material } of parseMtl(text).materials) {
      for (const slot of ['bump', 'normal'] as const) {
        const map = material.maps[slot];
        const image = map && find(map.name);
        const role = { slot, options: SLOT_OPTIONS[slot], library };
        if (image !== undefined && outranks(role, this.roles.get(image))) this.roles.set(image, role);
      }
    }
  }
}
