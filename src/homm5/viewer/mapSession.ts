import { basename, dirname, join } from 'pathe';
import type { Fact } from '../../asset/description';
import { AssetError, type Diagnostic } from '../../asset/diagnostics';
import type { OpenContext } from '../../asset/format';
import type { GameMap } from '../../asset/map';
import type { Floor, Terrain } from '../../asset/terrain';
import { expectKind, type Opened, referencesOf } from '../../catalog/open';
import { findMapDescriptor } from '../xdb/findMapDescriptor';
import { stampOf } from '../../io/stamp';
import type { GroundDetail, GroundReply, MapReply, ModelsReply, TerrainJobs } from './messages';
import { wireDetail, wireGround } from './ground';
import { versionOf } from './versions';

interface Context extends OpenContext {
  open(path: string): Promise<Opened>;
  shown(): Promise<Opened>;
  document: { path: string };
}

interface FoundFloor extends Pick<GroundReply, 'path' | 'floors' | 'diagnostics' | 'watch'> {
  terrain: Terrain;
}

type Params<Job extends keyof TerrainJobs> = TerrainJobs[Job]['params'];

const FLOORS = ['surface', 'underground'] as const;

/** GroundTerrain.bin for UndergroundTerrain.bin and the reverse, keeping whatever else is in the name. */
function siblingName(path: string): string | undefined {
  const name = basename(path);
  const other = name.replace(/(under)?ground(?=terrain)/i, (_, under) => (under ? 'Ground' : 'Underground'));
  return other === name ? undefined : other;
}

/** Of another file than the editor's. They name their file, and are only warnings, as the editor's own still draws. */
function diagnosticsOf({ path, diagnostics, asset }: Opened): Diagnostic[] {
  const prefix = asset ? '' : `${basename(path)} cannot be read. `;
  return diagnostics.map(({ severity, message, ...details }) => ({
    file: path,
    ...details,
    severity: severity === 'info' ? 'info' : 'warning',
    message: prefix + message,
  }));
}

function floorOfMap({ diagnostics }: Opened, { floors }: GameMap, wanted: Floor = 'surface'): FoundFloor {
  const found = floors[wanted] ?? floors.surface ?? floors.underground;
  if (found) return { ...found, floors: FLOORS.filter((floor) => floors[floor]), diagnostics: [], watch: [] };
  const cause = diagnostics.find(({ needsGameData }) => !needsGameData);
  const { message = 'Its GroundTerrainFileName element names none.', ...details } = cause ?? {};
  throw new AssetError(`The map has no terrain to draw. ${message}`, details);
}

/** What the worker keeps for one editor, which may have opened a terrain or a map's descriptor. */
export class MapSession {
  private terrain?: Terrain;
  private gameMap?: GameMap;
  private readonly modelStamps = new Map<string, string>();
  private modelGeneration = 0;

  async ground({ floor, known }: Params<'ground'>, context: Context): Promise<GroundReply> {
    const opened = await context.shown();
    const asset = expectKind(opened, 'terrain', 'map');
    const { terrain, ...reply } =
      asset.kind === 'map' ? floorOfMap(opened, asset, floor) : await this.floorBeside(opened, asset, floor, context);
    this.terrain = terrain;
    const textures = terrain.layers.flatMap(({ tile }) => tile?.texturePath ?? []);
    const version = versionOf([terrain, await stampOf(context.files, textures)]);
    return {
      ...reply,
      watch: [...reply.watch, ...textures],
      version,
      ground: version === known ? undefined : wireGround(terrain),
    };
  }

  async detail(context: Context): Promise<GroundDetail> {
    if (!this.terrain) throw new AssetError('The decoder was restarted. Reopen the file.');
    return wireDetail(this.terrain, context.open);
  }

  async map({ known }: Params<'map'>, context: Context): Promise<MapReply> {
    const shown = await context.shown();
    const isTerrain = shown.asset?.kind === 'terrain';
    const path = isTerrain ? await findMapDescriptor(shown.path, context) : shown.path;
    const common = { modelGeneration: await this.currentModelGeneration(context), floors: [], diagnostics: [] };
    // A descriptor that is being replaced is gone for a moment, so its place stays watched.
    const usualPlaces = [join(dirname(shown.path), 'map.xdb'), ...(this.gameMap ? [this.gameMap.descriptorPath] : [])];
    if (path === undefined) return { ...common, version: '', content: null, watch: usualPlaces };

    const opened = isTerrain ? await context.open(path) : shown;
    const watch = [path, ...usualPlaces, ...opened.dependencies];
    const diagnostics = isTerrain ? diagnosticsOf(opened) : [];
    if (opened.asset?.kind !== 'map') return { ...common, version: known ?? '', diagnostics, watch };
    const { descriptorPath, objects, shared, floors } = (this.gameMap = opened.asset);
    const version = versionOf([descriptorPath, objects, shared]);
    const placed = objects.map(({ properties: _properties, ...object }) => object);
    const content = version === known ? undefined : { descriptorPath, shared, objects: placed };
    return { ...common, floors: FLOORS.filter((floor) => floors[floor]), version, content, diagnostics, watch };
  }

  properties(index: number): Fact[] {
    return this.gameMap?.objects.at(index)?.properties ?? [];
  }

  async models(params: Params<'models'>, context: Context): Promise<ModelsReply> {
    const reply = await (await import('./models')).wireModels(params, context.document.path, context);
    for (const path of reply.watch) {
      if (!this.modelStamps.has(path)) this.modelStamps.set(path, await stampOf(context.files, [path]));
    }
    return reply;
  }

  private async currentModelGeneration({ files }: Context): Promise<number> {
    for (const [path, stamp] of this.modelStamps) {
      if (stamp === (await stampOf(files, [path]))) continue;
      this.modelStamps.clear();
      return ++this.modelGeneration;
    }
    return this.modelGeneration;
  }

  /** The other floor is the sibling file, or else the one that the descriptor names. */
  private async floorBeside(
    opened: Opened,
    own: Terrain,
    wanted: Floor | undefined,
    context: Context,
  ): Promise<FoundFloor> {
    const otherFloor = own.floor === 'surface' ? 'underground' : 'surface';
    const references = referencesOf(opened.path, context);
    const sibling = await references.find(dirname(opened.path), siblingName(opened.path) ?? '');
    const path = sibling ?? this.gameMap?.floors[otherFloor]?.path;
    const floors = path === undefined ? [own.floor] : [...FLOORS];
    const found = { terrain: own, path: opened.path, floors, diagnostics: [], watch: [...references.tried] };
    if (wanted !== otherFloor || path === undefined) return found;

    const other = await context.open(path);
    const watch = [path, ...found.watch, ...other.dependencies];
    const diagnostics = diagnosticsOf(other);
    if (other.asset?.kind !== 'terrain') return { ...found, diagnostics, watch };
    return { terrain: { ...other.asset, floor: otherFloor }, path, floors, diagnostics, watch };
  }
}
