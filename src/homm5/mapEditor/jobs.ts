import { describe } from '../../asset/asset';
import { AssetError } from '../../asset/diagnostics';
import type { Report } from '../../asset/report';
import type { JobContext, ViewerContext, ViewerJobs } from '../../catalog/job';
import { fitWithin } from '../../texture/pixels';
import { modelPicture } from '../../viewers/thumbnail/modelPicture';
import { type Floor, FLOORS, type Terrain } from '../terrain/terrain';
import { toSquare } from '../terrain/tileImages';
import { wireDetail, wireGround } from '../viewer/ground';
import { jobs as viewerJobs } from '../viewer/jobs';
import { placedObject, type TerrainJobs } from '../viewer/messages';
import { mapModelReader } from '../viewer/models';
import { documentTypeAt } from '../xdb/documentHead';
import { xdbFormat } from '../xdb/format';
import { findMapDescriptor } from '../xdb/findMapDescriptor';
import type { MapFiles } from './document';
import type { Edit } from './edit';
import { copyMap, type Digests, digestsOf, type DiskState, diskStateOf, saveMap } from './files';
import type { Command, EditorJobs, Outcome } from './messages';
import { writeNewMap } from './newMap';
import { itemText } from './objects';
import { readPalette } from './palette';
import { startFaults } from './players';
import { MapSession } from './session';

/** By the descriptor's path. The host opens each, and opens it again on a new worker. */
const sessions = new Map<string, MapSession>();

function sessionAt(path: string): MapSession {
  const session = sessions.get(path);
  if (!session) throw new AssetError('The map is being loaded again.', { unfinished: true });
  return session;
}

const sessionOf = ({ document }: ViewerContext): MapSession => sessionAt(document.path);

function terrainOf({ document: { floors } }: MapSession, wanted: Floor = 'surface'): Terrain {
  return { kind: 'terrain', ...(floors[wanted] ?? floors.surface ?? floors.underground)! };
}

const floorsOf = ({ document }: MapSession): Floor[] => FLOORS.filter((floor) => document.floors[floor]);

const pageJobs: ViewerJobs<Omit<TerrainJobs, 'properties'> & EditorJobs> = {
  ground({ floor, known }, context) {
    const session = sessionOf(context);
    const terrain = terrainOf(session, floor);
    const version = `${session.version} ${terrain.floor}`;
    const { files, states } = session.document;
    const ground = version === known ? undefined : { ...wireGround(terrain), state: states[terrain.floor] };
    const path = files[terrain.floor]!.path;
    return { version, ground, path, floors: floorsOf(session), diagnostics: [], watch: session.paths };
  },
  detail: (floor, context) => wireDetail(terrainOf(sessionOf(context), floor), context.open),
  map({ known }, context) {
    const session = sessionOf(context);
    const { version, lights, objects, reader, dependencies } = session;
    const content =
      version === known
        ? undefined
        : {
            descriptorPath: context.document.path,
            lights,
            shared: reader.shared,
            objects: objects.map((object) => object && placedObject(object)),
          };
    return { version, content, floors: floorsOf(session), diagnostics: [], watch: dependencies };
  },
  models: viewerJobs.models,
  versionOf: viewerJobs.versionOf,

  palette: (_, context) => readPalette(sessionOf(context)),
  shared: (href, context) => sessionOf(context).shared(href),
  async objectPicture({ href, side }, context) {
    const session = sessionOf(context);
    const [, { modelPath }] = await session.shared(href);
    const read =
      modelPath && (await (await mapModelReader(session.documents.input, session.documents.resolver))(modelPath));
    return (read && read.asset && (await modelPicture(read.asset, side, context, []))) || null;
  },
  async tileImage({ path, side }, context) {
    const { asset } = await context.open(path);
    return asset?.kind === 'texture' ? toSquare(fitWithin(asset, side), side) : null;
  },
  fields: (target, context) => sessionOf(context).fields(target),
  textOf: (indices, context) => indices.map((index) => `${itemText(sessionOf(context).document, index)}\n`).join(''),
  startFaults(_, context) {
    const { document, objects } = sessionOf(context);
    return startFaults(document.treeOf('map')!, objects, document.files.tag !== undefined);
  },
};

export const jobs = {
  ...pageJobs,

  /** The descriptor of the map that a terrain, a tag or a descriptor belongs to. */
  async descriptorOf(path: string, context: JobContext): Promise<string | undefined> {
    if (!/\.xdb$/i.test(path)) return findMapDescriptor(path, context);
    if ((await documentTypeAt(context.files, path)) === 'AdvMapDesc') return path;
    const { asset } = await context.open(path);
    return asset?.kind === 'map' ? asset.descriptorPath : undefined;
  },

  async load(path: string, context: JobContext): Promise<{ files: MapFiles; digests: Digests }> {
    const session = await MapSession.open(path, context);
    sessions.set(path, session);
    return { files: session.document.files, digests: digestsOf(session.document.files) };
  },

  async restore({ files, edits }: { files: MapFiles; edits: Edit[] }, context: JobContext): Promise<void> {
    const session = await MapSession.open(files.descriptor.path, context, files);
    for (const edit of edits) await session.apply(edit);
    sessions.set(files.descriptor.path, session);
  },

  close: (path: string): void => void sessions.delete(path),

  async check(
    { path, known }: { path: string; known: Digests },
    context: JobContext,
  ): Promise<DiskState & { isOutdated: boolean }> {
    const session = sessionAt(path);
    return {
      ...(await diskStateOf(context.files, session.paths, known)),
      isOutdated: await session.isOutdated(context),
    };
  },

  report(path: string): Report {
    const session = sessionAt(path);
    const { document, lights, reader, diagnostics } = session;
    const floors = Object.fromEntries(
      floorsOf(session).map((floor) => [
        floor,
        { path: document.files[floor]!.path, terrain: terrainOf(session, floor) },
      ]),
    );
    const objects = session.objects.filter((object) => object !== undefined);
    const { tilesX, tilesY } = terrainOf(session);
    const description = describe({
      kind: 'map',
      descriptorPath: path,
      tilesX,
      tilesY,
      floors,
      lights,
      objects,
      shared: reader.shared,
    });
    const format = { id: xdbFormat.id, label: xdbFormat.label, canLocate: false };
    return { path, size: document.files.descriptor.bytes.length, format, description, diagnostics };
  },

  perform: ({ path, command }: { path: string; command: Command }): ReturnType<MapSession['perform']> =>
    sessionAt(path).perform(command),
  apply: ({ path, edit }: { path: string; edit: Edit }): Promise<Outcome> => sessionAt(path).apply(edit),
  serialise: (path: string): MapFiles => sessionAt(path).document.serialise(),

  save: (
    { path, known, own }: { path: string; known: Digests; own?: Digests },
    { files }: JobContext,
  ): Promise<DiskState> => saveMap(files, sessionAt(path).document.serialise(), known, own),

  saveAs: ({ path, target }: { path: string; target: string }, { files }: JobContext): Promise<string[]> =>
    copyMap(files, sessionAt(path).document.serialise(), target),

  newMap: (request: Parameters<typeof writeNewMap>[0], { files }: JobContext): Promise<string> =>
    writeNewMap(request, files),
};
