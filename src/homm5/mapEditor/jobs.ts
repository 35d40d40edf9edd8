import { basename, dirname, join } from 'pathe';
import { describe } from '../../asset/asset';
import { AssetError } from '../../asset/diagnostics';
import type { Report } from '../../asset/report';
import type { JobContext, ViewerContext, ViewerJobs } from '../../catalog/job';
import { readFile } from '../../io/fileSystem';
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
import { type Digests, digestsOf, digestsOnDisk, writeTogether } from './files';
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

/** The files that something else has written. One that is missing holds nothing that could be lost. */
function changedIn(now: Digests, known: Digests): string[] {
  return Object.keys(now).filter((path) => now[path] !== known[path]);
}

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
  ): Promise<{ changed: string[]; digests: Digests; isOutdated: boolean }> {
    const session = sessionAt(path);
    const digests = await digestsOnDisk(context.files, session.paths);
    return { changed: changedIn(digests, known), digests, isOutdated: await session.isOutdated(context) };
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

  /** Writes the files that differ from the disk, unless something else has changed one since it was `known`. */
  async save(
    { path, known }: { path: string; known: Digests },
    { files }: JobContext,
  ): Promise<{ changed: string[]; digests: Digests }> {
    const map = sessionAt(path).document.serialise();
    const wanted = digestsOf(map);
    const found = await digestsOnDisk(files, Object.keys(wanted));
    const changed = changedIn(found, known).filter((file) => found[file] !== wanted[file]);
    if (changed.length > 0) return { changed, digests: found };
    await writeTogether(
      files,
      Object.values(map).filter((file) => found[file.path] !== wanted[file.path]),
      path,
    );
    return { changed, digests: wanted };
  },

  /** A map is its folder, so the files beside it go along. Only the descriptor may replace a file. */
  async saveAs({ path, target }: { path: string; target: string }, { files }: JobContext): Promise<void> {
    const [from, to] = [dirname(path), dirname(target)];
    const map = sessionAt(path).document.serialise();
    const contents = new Map(Object.values(map).map((file) => [file.path, file.bytes]));
    for (const { name, type } of await files.list(from)) {
      if (type === 'file' && !contents.has(join(from, name)))
        contents.set(join(from, name), await readFile(files, join(from, name)));
    }
    const outputs = [...contents].map(([file, bytes]) => ({ path: to + file.slice(from.length), bytes }));
    if (basename(target) !== basename(path))
      throw new AssetError(
        `The map’s other files know its descriptor as ${basename(path)}. Keep that name, and choose a new folder.`,
      );
    for (const output of outputs) {
      if (output.path !== target && (await files.stat(output.path)))
        throw new AssetError(`The folder already has a ${basename(output.path)}. Choose a new folder for the map.`);
    }
    await writeTogether(files, outputs);
  },

  newMap: (request: Parameters<typeof writeNewMap>[0], { files }: JobContext): Promise<string> =>
    writeNewMap(request, files),
};
