import { diskNow } from '../io/disk';
import { childOf, folderOf, nameOf, routeBelow, withoutExtension } from '../io/paths';
import { DiskReferences, isInside } from '../io/references';
import { projectFinder } from './config/projects';
import { type ContentTest, hasContent, seemsToHaveContent } from './digests';
import { Folders } from './folders';
import { registryWith } from './importerModules';
import { MaterialRoles } from './materialRoles';
import { memoised } from './memoised';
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
  readonly folders = new Folders();
  readonly projectOf = projectFinder(this.folders);
  readonly roles: MaterialRoles;
  readonly hasContent: ContentTest;
  private readonly referencesIn = memoised((folder) => {
    const { confinedTo } = this.settings;
    return new DiskReferences(confinedTo && [...confinedTo, folder]);
  });

  /** With links followed, as far as the folder exists. */
  private readonly realFolder = memoised((folder): string => {
    try {
      return diskNow.realPath(folder);
    } catch {
      const parent = folderOf(folder);
      return parent === folder ? folder : childOf(this.realFolder(parent), nameOf(folder));
    }
  });

  constructor(readonly settings: SurveySettings) {
    this.registry = registryWith(settings.importerModules);
    this.hasContent = settings.trustsTimeStamps ? seemsToHaveContent : hasContent;
    this.roles = new MaterialRoles(this.folders, (file) => this.referencesOf(file));
  }

  referencesOf(file: string): DiskReferences {
    return this.referencesIn(folderOf(file));
  }

  /** Whether a file's path that `file` gave us may be read or written. */
  mayReach(file: string, path: string): boolean {
    const { confinedTo } = this.settings;
    if (!confinedTo) return true;
    const roots = [...confinedTo, folderOf(file)];
    // The text first, so that the disk is not asked about a place outside.
    if (!roots.some((root) => isInside(root, path))) return false;
    const folder = this.realFolder(folderOf(path));
    return roots.some((root) => isInside(this.realFolder(root), folder));
  }

  /** The output's path without its extension. Undefined for a source outside the tree that `--out` mirrors. */
  outputStemOf(source: string, outMirror: Mirror | undefined): string | undefined {
    const mirror = outMirror ?? this.projectOf(folderOf(source))?.mirror;
    if (!mirror) return withoutExtension(source);
    const route = routeBelow(mirror.root, source);
    return route === undefined ? undefined : childOf(mirror.out, withoutExtension(route));
  }
}
