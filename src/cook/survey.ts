import { childOf, folderOf, routeBelow, withoutExtension } from '../io/paths';
import { type Project, projectFinder } from './config/projects';
import { type ContentTest, hasContent, seemsToHaveContent } from './digests';
import { Folders } from './folders';
import type { Importer } from './importer';
import { registryWith } from './importerModules';
import { MaterialRoles } from './materialRoles';
import { Reach } from './reach';
import type { Mirror } from './record';
import type { ImporterRegistry } from './registry';

export interface SurveySettings {
  /** Absolute paths of modules that export further importers. */
  importerModules?: readonly string[];
  /** In Restricted Mode, the only folders that a file may lead us into, besides its own. */
  confinedTo?: readonly string[];
  /** Hashes each file once for each size and time stamp. A cook that was asked for never does. */
  trustsTimeStamps?: boolean;
}

/** One look at the disk. It remembers folders, projects and materials, so make a new one for each run. */
export class Survey {
  readonly registry: ImporterRegistry;
  readonly importers: readonly Importer[];
  readonly folders = new Folders();
  readonly reach: Reach;
  readonly projectOf: (folder: string) => Project | undefined;
  readonly roles: MaterialRoles;
  readonly hasContent: ContentTest;

  constructor({ importerModules, confinedTo, trustsTimeStamps }: SurveySettings) {
    this.registry = registryWith(importerModules);
    this.importers = this.registry.importers;
    this.hasContent = trustsTimeStamps ? seemsToHaveContent : hasContent;
    this.reach = new Reach(this.folders, confinedTo);
    this.projectOf = projectFinder(this.folders, this.reach);
    this.roles = new MaterialRoles(this.folders, this.reach);
  }

  /** The output's path without its extension. Undefined for a source outside the tree that `--out` mirrors. */
  outputStemOf(source: string, outMirror: Mirror | undefined): string | undefined {
    const mirror = outMirror ?? this.projectOf(folderOf(source))?.mirror;
    if (!mirror) return withoutExtension(source);
    const route = routeBelow(mirror.root, source);
    return route === undefined ? undefined : childOf(mirror.out, withoutExtension(route));
  }
}
