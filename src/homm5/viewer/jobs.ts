// Each call names what it wants, so that a restarted worker can answer it. The editor may have opened a terrain or a
// map's descriptor.
import { createHash } from 'node:crypto';
import { basename, dirname, join } from 'pathe';
import { AssetError, type Diagnostic } from '../../asset/diagnostics';
import type { OpenDocument, ViewerContext, ViewerJobs } from '../../catalog/job';
import { expectKind, type Opened } from '../../catalog/open';
import { referencesOf } from '../../io/references';
import { bytesOf, mapDeep } from '../../io/rpc/arrays';
import { versionOf } from '../../io/versions';
import { DESCRIPTOR_NAME, FLOOR_IN_NAME } from '../terrain/names';
import type { GameMap } from '../terrain/map';
import { type Floor, FLOORS, type Terrain } from '../terrain/terrain';
import { findMapDescriptor } from '../xdb/findMapDescriptor';
import { wireDetail, wireGround } from './ground';
import { type GroundReply, placedObject, type TerrainJobs } from './messages';

interface FoundFloor extends Omit<GroundReply, 'version' | 'ground'> {
  terrain: Terrain;
}

/** Each editor's latest map, which spares a click on an object the decode. */
const latestMaps = new WeakMap<OpenDocument, GameMap>();

/** Equal for equal content. `value` is JSON with typed arrays in it. */
function hashOf(value: unknown): string {
  const hash = createHash('sha256');
  const light = mapDeep(value, (part) =>
    ArrayBuffer.isView(part) ? (hash.update(bytesOf(part)), [part.byteLength]) : undefined,
  );
  return hash.update(JSON.stringify(light)).digest('hex');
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

/** Beside an opened terrain, the other floor is the sibling file, or else the one that the descriptor names. */
async function findFloor(wanted: Floor | undefined, context: ViewerContext): Promise<FoundFloor> {
  const opened = await context.shown();
  const own = expectKind(opened, 'terrain', 'map');
  if (own.kind === 'map') return floorOfMap(opened, own, wanted);
  const otherFloor = own.floor === 'surface' ? 'underground' : 'surface';
  const references = referencesOf(opened.path, context);
  const sibling = opened.path.replace(FLOOR_IN_NAME, (_, under) => (under ? 'Ground' : 'Underground'));
  const path =
    (sibling === opened.path ? undefined : await references.find(dirname(sibling), basename(sibling))) ??
    (wanted === otherFloor ? (await latestMap(context))?.floors[otherFloor]?.path : undefined);
  const floors = path === undefined ? [own.floor] : [...FLOORS];
  const found = { terrain: own, path: opened.path, floors, diagnostics: [], watch: [...references.tried] };
  if (wanted !== otherFloor || path === undefined) return found;

  const other = await context.open(path);
  const terrain = other.asset?.kind === 'terrain' && { terrain: { ...other.asset, floor: wanted }, path };
  return {
    ...found,
    ...terrain,
    diagnostics: diagnosticsOf(other),
    watch: [path, ...found.watch, ...other.dependencies],
  };
}

/** The editor's own file, or the descriptor beside its terrain. */
async function openDescriptor(context: ViewerContext): Promise<Opened | undefined> {
  const shown = await context.shown();
  const found = shown.asset?.kind === 'terrain' ? await findMapDescriptor(shown.path, context) : shown.path;
  // A save begins with an empty file, which is no descriptor by its content.
  const earlier = latestMaps.get(context.document)?.descriptorPath;
  const path = found ?? (earlier && (await context.files.stat(earlier)) ? earlier : undefined);
  const opened = path === shown.path ? shown : path === undefined ? undefined : await context.open(path);
  if (opened?.asset?.kind === 'map') latestMaps.set(context.document, opened.asset);
  return opened;
}

async function latestMap(context: ViewerContext): Promise<GameMap | undefined> {
  if (!latestMaps.has(context.document)) await openDescriptor(context);
  return latestMaps.get(context.document);
}

export const jobs: ViewerJobs<TerrainJobs> = {
  async ground({ floor, known }, context) {
    const { terrain, watch, ...reply } = await findFloor(floor, context);
    const textures = terrain.layers.flatMap(({ tile }) => tile?.texturePath ?? []);
    const version = hashOf([terrain, await versionOf(context.files, textures)]);
    const ground = version === known ? undefined : wireGround(terrain);
    return { ...reply, watch: [...watch, ...textures], version, ground };
  },

  detail: async (floor, context) => wireDetail((await findFloor(floor, context)).terrain, context.open),

  async map({ known }, context) {
    const { path } = context.document;
    // A descriptor that is being replaced is gone for a moment, so its place stays watched.
    const usualPlaces = [
      join(dirname(path), DESCRIPTOR_NAME),
      latestMaps.get(context.document)?.descriptorPath ?? path,
    ];
    const opened = await openDescriptor(context);
    if (!opened) return { floors: [], diagnostics: [], version: '', content: null, watch: usualPlaces };

    const watch = [opened.path, ...usualPlaces, ...opened.dependencies];
    const diagnostics = opened.path === path ? [] : diagnosticsOf(opened);
    if (opened.asset?.kind !== 'map') return { floors: [], version: known ?? '', diagnostics, watch };
    const { descriptorPath, lights, objects, shared, floors } = opened.asset;
    const version = hashOf([descriptorPath, lights, objects, shared]);
    const content =
      version === known ? undefined : { descriptorPath, lights, shared, objects: objects.map(placedObject) };
    return { floors: FLOORS.filter((floor) => floors[floor]), version, content, diagnostics, watch };
  },

  properties: async (index, context) => (await latestMap(context))?.objects.at(index)?.properties ?? [],
  models: async (params, context) => (await import('./models')).wireModels(params, context),
  versionOf: (paths, { files }) => versionOf(files, paths),
};

export async function prepare(context: ViewerContext): Promise<void> {
  await jobs.ground({}, context);
}
