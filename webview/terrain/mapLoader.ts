import { countOf } from '../../src/asset/description';
import { type Diagnostic, toDiagnostic } from '../../src/asset/diagnostics';
import type { Floor } from '../../src/homm5/terrain/terrain';
import type { TextureSupport } from '../../src/viewers/model/sceneMessages';
import type { GroundReply, MapContent, MapReply, ModelsReply, TerrainJobs } from '../../src/homm5/viewer/messages';
import { TextureSet } from '../scene/textureSet';
import { unpackMesh } from '../scene/unpack';
import { callShell, viewerCaller } from '../shell/host';
import { Land } from './scene/land';
import type { ModelLibrary } from './scene/objectLayer';

export const callTerrain = viewerCaller<TerrainJobs>();

const MODELS_PER_CALL = 24;

/** What has arrived so far. A part keeps its identity until its content changes. */
export interface LoadedMap {
  land: Land;
  source: Omit<GroundReply, 'ground'>;
  content?: MapContent;
  /** Changes when the objects may have other numbers. */
  contentVersion?: string;
  library: ModelLibrary;
  floors: Floor[];
  diagnostics: Diagnostic[];
  /** Textures, objects or models are still on their way. */
  isBusy: boolean;
}

class Library implements ModelLibrary {
  readonly meshes: ModelLibrary['meshes'] = new Map();
  readonly textures = new TextureSet();
  readonly texturePaths: string[] = [];
  readonly problems: Diagnostic[] = [];
  /** The files behind each batch of models. */
  readonly sources: Pick<ModelsReply, 'watch' | 'version'>[] = [];

  async load(paths: string[], support: TextureSupport, signal: AbortSignal): Promise<void> {
    const reply = await callTerrain('models', { paths, support, knownTextures: this.texturePaths }, { signal });
    const meshes = await Promise.all(reply.models.map(async ({ mesh }) => (mesh ? unpackMesh(mesh) : null)));
    await this.textures.add(reply.textures);
    signal.throwIfAborted();
    paths.forEach((path, index) => this.meshes.set(path, meshes[index]));
    this.texturePaths.push(...reply.textures.map(({ path }) => path));
    this.problems.push(...reply.models.flatMap(({ problem }) => problem ?? []));
    this.sources.push({ watch: reply.watch, version: reply.version });
  }

  async isStale(signal: AbortSignal): Promise<boolean> {
    const versions = await Promise.all(this.sources.map(({ watch }) => callTerrain('versionOf', watch, { signal })));
    return versions.some((version, index) => version !== this.sources[index].version);
  }

  get diagnostics(): Diagnostic[] {
    const all = [...this.problems, ...this.textures.failures];
    if (all.length === 0) return [];
    const message = `${countOf(all.length, 'model is', 'models are')} incomplete. The first: ${all[0].message}`;
    return [{ ...all[0], severity: 'warning', message }];
  }
}

/** Loads the ground, has it drawn, and only then fetches the rest, coarse to fine. */
export class MapLoader {
  land?: Land;
  content?: MapContent;
  private source?: LoadedMap['source'];
  private detailFaults: Diagnostic[] = [];
  private mapReply?: MapReply;
  private library = new Library();
  private failure?: Diagnostic;
  private running?: AbortController;
  private loadingModels = Promise.resolve();

  /** @param show Resolves once what it was given is drawn. */
  constructor(
    private readonly show: (map: LoadedMap) => Promise<void>,
    private readonly support: () => TextureSupport | undefined,
  ) {}

  fetchGround(floor: Floor | undefined): Promise<GroundReply> {
    this.running?.abort();
    return callTerrain('ground', { floor, known: this.source?.version });
  }

  /** Has the next load send the ground, even if the worker takes the page to have it. */
  forgetGround(): void {
    this.source &&= { ...this.source, version: '' };
  }

  async load({ ground, ...source }: GroundReply): Promise<void> {
    const { signal } = (this.running = new AbortController());
    if (ground) {
      const land = new Land(ground);
      // A picture is already there, so the new one can wait for its textures rather than flash without them.
      if (this.land) await this.loadDetail(land);
      this.land = land;
    }
    this.source = source;
    this.failure = undefined;
    await this.publish(true);
    void this.loadRest(this.land!, signal)
      .catch((error: unknown) => void (signal.aborted || (this.failure = toDiagnostic(error))))
      .then(() => (signal.aborted ? undefined : this.publish(false)));
  }

  /** Fetches the models that the floor's objects lack, and those of these shared documents. */
  async addModels(shared: number[] = []): Promise<void> {
    if (await this.loadModels(shared, new AbortController().signal)) await this.publish(false);
  }

  private async loadDetail(land: Land, signal?: AbortSignal): Promise<void> {
    const detail = await callTerrain('detail', land.ground.floor, { signal });
    land.addDetail(detail);
    this.detailFaults = detail.diagnostics;
  }

  private async loadContent(signal: AbortSignal): Promise<void> {
    const reply = (this.mapReply = await callTerrain('map', { known: this.mapReply?.version }, { signal }));
    if (reply.content !== undefined) this.content = reply.content ?? undefined;
  }

  private async loadRest(land: Land, signal: AbortSignal): Promise<void> {
    // Asked together, so that a small map takes one more frame and not two.
    const [modelsAreStale] = await Promise.all([
      this.library.isStale(signal),
      land.hasDetail ? undefined : this.loadDetail(land, signal),
      this.loadContent(signal),
    ]);
    signal.throwIfAborted();
    if (modelsAreStale) {
      this.library.textures.dispose();
      this.library = new Library();
    }
    await this.loadModels([], signal);
  }

  /** One call at a time, so that no model is fetched twice. Gives whether any was missing. */
  private loadModels(further: number[], signal: AbortSignal): Promise<boolean> {
    const load = async (): Promise<boolean> => {
      const { objects = [], shared = [] } = this.content ?? {};
      const used = objects.map((object) => (object && object.floor === this.land?.ground.floor ? object.shared : -1));
      const paths = new Set([...new Set([...further, ...used])].flatMap((index) => shared[index]?.drawnPath ?? []));
      const missing = [...paths].filter((path) => !this.library.meshes.has(path));
      const support = missing.length > 0 ? this.support() : undefined;
      for (let first = 0; support && first < missing.length; first += MODELS_PER_CALL) {
        void this.publish(true);
        await this.library.load(missing.slice(first, first + MODELS_PER_CALL), support, signal);
      }
      return missing.length > 0;
    };
    const loading = this.loadingModels.then(load);
    this.loadingModels = loading.then(
      () => undefined,
      () => undefined,
    );
    return loading;
  }

  private publish(isBusy: boolean): Promise<void> {
    const { land, source, content, library, mapReply, failure } = this;
    if (!land || !source) return Promise.resolve();
    const floors = [...new Set([...source.floors, ...(mapReply?.floors ?? [])])];
    // The descriptor's list covers both floors.
    const ofFiles = mapReply?.floors.length
      ? mapReply.diagnostics
      : [...(mapReply?.diagnostics ?? []), ...source.diagnostics];
    const diagnostics = [...(failure ? [failure] : []), ...ofFiles, ...this.detailFaults, ...library.diagnostics];
    if (mapReply || !isBusy)
      void callShell('watchAlso', [
        ...new Set([...source.watch, ...(mapReply?.watch ?? []), ...library.sources.flatMap(({ watch }) => watch)]),
      ]);
    return this.show({
      land,
      source,
      content,
      contentVersion: mapReply?.version,
      library,
      floors,
      diagnostics,
      isBusy,
    });
  }
}
