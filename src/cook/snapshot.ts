import { childOf, folderOf, routeBelow, withoutExtension } from '../io/paths';
import { type Project, projectFinder } from './config/projects';
import { hasContent, hasContentByVersion } from './digests';
import { Folders } from './folders';
import type { Importer } from './importer';
import { MaterialRoles } from './materialRoles';
import { Access } from './access';
import type { Mirror } from './meta';
import { type ImporterRegistry, registryWith } from './registry';

export interface SnapshotSettings {
  /** Absolute paths of modules that export further importers. */
  importerModules?: readonly string[];
  /** In Restricted Mode, the only folders that a file may lead us into, besides its own. */
  confinedTo?: readonly string[];
  /** Hashes each version of a file once. A cook that was asked for never does. */
  trustsVersions?: boolean;
}

/** One look at the disk. It remembers folders, projects and materials, so make a new one for each run. */
export class Snapshot {
  readonly registry: ImporterRegistry;
  readonly importers: readonly Importer[];
  readonly folders = new Folders();
  readonly access: Access;
  readonly projectOf: (folder: string) => Project | undefined;
  readonly roles: MaterialRoles;
  readonly hasContent: typeof hasContent;

  constructor({ importerModules, confinedTo, trustsVersions }: SnapshotSettings) {
    this.registry = registryWith(importerModules);
    this.importers = this.registry.importers;
    this.hasContent = trustsVersions ? hasContentByVersion : hasContent;
    this.access = new Access(this.folders, confinedTo);
    this.projectOf = projectFinder(this.folders, this.access);
    this.roles = new MaterialRoles(this.folders, this.access);
  }

  /** The output's path without its extension. Undefined for a source outside the tree that `--out` mirrors. */
  outputStemOf(source: string, outMirror: Mirror | undefined): string | undefined {
    const mirror = outMirror ?? this.projectOf(folderOf(source))?.mirror;
    if (!mirror) return withoutExtension(source);
    const route = routeBelow(mirror.root, source);
    return route === undefined ? undefined : childOf(mirror.out, withoutExtension(route));
  }
}
