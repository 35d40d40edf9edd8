import type { Environment } from '../asset/format';
import { folderOf, follow } from '../io/paths';
import { Access } from './access';
import { type Project, projectFinder } from './config/projects';
import { byVersion, hasContent, hasSourceContent } from './digests';
import { Folders } from './folders';
import type { CookOptions, Importer } from './importer';
import { MaterialSlots } from './materialSlots';
import { shareOf } from './meta';
import { type ImporterName, layerOptions, optionsToStore } from './options';
import { type ImporterRegistry, registryWith } from './registry';

/** Plain data, so that it can be sent to a worker. */
export interface SnapshotSettings extends Partial<Environment> {
  /** Absolute paths of modules that export further importers. */
  importerModules?: readonly string[];
  /** A .meta may lead to the network shares that these lie on, and to no other. */
  namedPaths?: readonly string[];
  /** Hashes each version of a file once. A cook that was asked for never does. */
  trustsVersions?: boolean;
}

/** One look at the disk. It remembers folders, projects and materials, so make a new one for each run. */
export class Snapshot {
  readonly settings: SnapshotSettings;
  readonly shares: readonly string[];
  readonly registry: ImporterRegistry;
  readonly importers: readonly Importer[];
  readonly folders = new Folders();
  readonly access: Access;
  readonly projectOf: (folder: string) => Project | undefined;
  readonly slots: MaterialSlots;
  readonly hasContent: typeof hasContent;
  readonly hasSourceContent: typeof hasContent;
  /** A model is asked about for each of its embedded images. */
  readonly hasModelContent: typeof hasContent;
  private readonly optionSets = new Map<string, Partial<CookOptions>>();

  constructor({
    importerModules,
    namedPaths = [],
    trustsVersions,
    confinedTo,
    workspaceFolders,
    gameData,
  }: SnapshotSettings) {
    this.shares = [...namedPaths, ...(workspaceFolders ?? [])].flatMap((path) => shareOf(path) ?? []);
    this.settings = {
      importerModules,
      namedPaths: [...new Set(this.shares)],
      trustsVersions,
      confinedTo,
      workspaceFolders,
      gameData,
    };
    this.registry = registryWith(importerModules);
    this.importers = this.registry.importers;
    this.hasContent = trustsVersions ? byVersion(hasContent) : hasContent;
    this.hasSourceContent = trustsVersions ? byVersion(hasSourceContent) : hasSourceContent;
    this.hasModelContent = byVersion(hasSourceContent);
    this.access = new Access(this.folders, this.settings);
    this.projectOf = projectFinder(this.folders, this.access);
    this.slots = new MaterialSlots(this.folders, this.access);
  }

  /** Thousands of assets share a few sets of options, so each is worked out once. */
  optionsOf(importer: ImporterName, layers: (Partial<CookOptions> | undefined)[]): Partial<CookOptions> {
    const key = importer.id + JSON.stringify(layers);
    if (!this.optionSets.has(key)) this.optionSets.set(key, optionsToStore(layerOptions(...layers), importer));
    return this.optionSets.get(key)!;
  }

  /** Where a route in the .meta of `output` leads. */
  locate(output: string, route: string): string {
    const path = follow(folderOf(output), route);
    return this.access.allowsFolder(folderOf(output), folderOf(path)) ? this.folders.spelt(path) : path;
  }
}
