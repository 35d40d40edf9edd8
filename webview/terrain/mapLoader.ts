import { countOf } from '../../src/asset/description';
import { type Diagnostic, toDiagnostic } from '../../src/asset/diagnostics';
import type { Floor } from '../../src/homm5/terrain/terrain';
import type { TextureSupport } from '../../src/viewers/model/sceneMessages';
import type {
  GroundDetail,
  GroundReply,
  MapContent,
  MapReply,
  ModelsReply,
  TerrainJobs,
} from '../../src/homm5/viewer/messages';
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
  detail?: GroundDetail;
  content?: MapContent;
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
  private land?: Land;
  private source?: LoadedMap['source'];
  private detail?: GroundDetail;
  private mapReply?: MapReply;
  private content?: MapContent;
  private library = new Library();
  private failure?: Diagnostic;
  private running?: AbortController;

  /** @param show Resolves once what it was given is drawn. */
  constructor(
    private readonly show: (map: LoadedMap) => Promise<void>,
    private readonly support: () => TextureSupport | undefined,
  ) {}

  fetchGround(floor: Floor | undefined): Promise<GroundReply> {
    this.running?.abort();
    return callTerrain('ground', { floor, known: this.source?.version });
  }

  async load({ ground, ...source }: GroundReply): Promise<void> {
    const { signal } = (this.running = new AbortController());
    if (ground) {
      // A picture is already there, so the new one can wait for its textures rather than flash without them.
      this.detail = this.land && (await callTerrain('detail', ground.floor));
      this.land = new Land(ground);
    }
    this.source = source;
    this.failure = undefined;
    await this.publish(true);
    void this.loadRest(signal)
      .catch((error: unknown) => void (signal.aborted || (this.failure = toDiagnostic(error))))
      .then(() => (signal.aborted ? undefined : this.publish(false)));
  }

  private async loadRest(signal: AbortSignal): Promise<void> {
    // Asked together, so that a small map takes one more frame and not two.
    const [detail, reply, modelsAreStale] = await Promise.all([
      this.detail ?? callTerrain('detail', this.land!.ground.floor, { signal }),
      callTerrain('map', { known: this.mapReply?.version }, { signal }),
      this.library.isStale(signal),
    ]);
    signal.throwIfAborted();
    this.detail = detail;
    this.mapReply = reply;
    if (reply.content !== undefined) this.content = reply.content ?? undefined;
    if (modelsAreStale) {
      this.library.textures.dispose();
      this.library = new Library();
    }
    const support = this.support();
    const missing = this.missingModels();
    for (let first = 0; support && first < missing.length; first += MODELS_PER_CALL) {
      void this.publish(true);
      await this.library.load(missing.slice(first, first + MODELS_PER_CALL), support, signal);
    }
  }

  private missingModels(): string[] {
    const { objects = [], shared = [] } = this.content ?? {};
    const here = objects.filter(({ floor }) => floor === this.land?.ground.floor);
    const paths = new Set(here.flatMap((object) => shared[object.shared]?.modelPath ?? []));
    return [...paths].filter((path) => !this.library.meshes.has(path));
  }

  private publish(isBusy: boolean): Promise<void> {
    const { land, source, detail, content, library, mapReply, failure } = this;
    if (!land || !source) return Promise.resolve();
    const floors = [...new Set([...source.floors, ...(mapReply?.floors ?? [])])];
    // The descriptor's list covers both floors.
    const ofFiles = mapReply?.floors.length
      ? mapReply.diagnostics
      : [...(mapReply?.diagnostics ?? []), ...source.diagnostics];
    const diagnostics = [
      ...(failure ? [failure] : []),
      ...ofFiles,
      ...(detail?.diagnostics ?? []),
      ...library.diagnostics,
    ];
    if (mapReply || !isBusy)
      void callShell('watchAlso', [
        ...new Set([...source.watch, ...(mapReply?.watch ?? []), ...library.sources.flatMap(({ watch }) => watch)]),
      ]);
    return this.show({ land, source, detail, content, library, floors, diagnostics, isBusy });
  }
}
