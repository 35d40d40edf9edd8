// Runs one importer, and writes down all that it read.
import { normalize } from 'pathe';
import { AssetError, type Diagnostic } from '../asset/diagnostics';
import { formatBytes } from '../asset/description';
import { HEAD_BYTES } from '../asset/format';
import { referencesOf } from '../catalog/open';
import { identify } from '../catalog/identify';
import { memorySource, readRange } from '../io/byteSource';
import { type Digest, digestOf } from '../io/digest';
import { disk, readOnDisk, statOnDisk } from '../io/disk';
import { withSource } from '../io/fileSystem';
import { folderOf, nameOf, resolve, routeTo } from '../io/paths';
import { isRemoteReference } from '../io/references';
import { UNWATCHED_TASK } from '../io/task';
import { CONFIG_NAME } from './config/projects';
import { digestOfSource } from './digests';
import type { ImportContext, ImportedAsset, Importer } from './importer';
import { BuiltInImporter } from './importers/builtIn';
import { layerOptions } from './options';
import { type MetaFile, META_EXTENSION, META_VERSION, type Mirror } from './meta';
import type { Snapshot } from './snapshot';
import { cookedPathOf, isOutsideMirror, type Recipe } from './target';

/** An importer takes its source whole, and one array holds no more than this on Node 20. */
const MAX_SOURCE_BYTES = 4_000_000_000;

/** Plain data, so that it can be sent to a worker. */
export interface CookJob extends Recipe {
  source: string;
  outputStem: string;
  output?: string;
  mirror?: Mirror;
  /** Replace an edited or foreign output. */
  force: boolean;
}

export interface Imported {
  output: string;
  payload: Uint8Array;
  meta: MetaFile;
  diagnostics: Diagnostic[];
}

/** Remote, and not on the //host/share/ that the source itself lies on. */
function isOffLimits(source: string, path: string): boolean {
  if (!isRemoteReference(path)) return false;
  const share = /^\/\/(?:[?.]\/UNC\/)?[^/]+\/[^/]+\//i.exec(source)?.[0];
  return share === undefined || !`${normalize(path)}/`.toLowerCase().startsWith(share.toLowerCase());
}

function readSource(path: string): Uint8Array {
  if ((statOnDisk(path)?.size ?? 0) <= MAX_SOURCE_BYTES) return readOnDisk(path);
  throw new AssetError(`The file is larger than the ${formatBytes(MAX_SOURCE_BYTES)} that can be cooked.`, {
    file: path,
  });
}

type CookContext = ImportContext & Required<Pick<ImportContext, 'findDependency' | 'readDependency'>>;

/** The digest is taken first, since an importer may reuse the buffer and the file may change meanwhile. */
async function runImporter(
  importer: Importer,
  path: string,
  context: CookContext,
  confinedTo?: readonly string[],
): Promise<[Digest, ImportedAsset]> {
  const importWhole = (): [Digest, ImportedAsset] => {
    const bytes = readSource(path);
    return [digestOf(bytes), importer.import(bytes, path, context)];
  };
  if (!(importer instanceof BuiltInImporter)) return importWhole();
  return withSource(disk, path, async (source) => {
    const reader = identify(await readRange(source, 0, HEAD_BYTES), path).reader();
    if (!reader.decode) return importWhole();
    const digest = await digestOfSource(source);
    // What the reader finds and opens goes through the context, which writes it down.
    const found = new Set<string | undefined>();
    const open: typeof disk.open = async (file) => {
      const bytes = found.has(file) ? context.readDependency(file) : undefined;
      return bytes ? memorySource(bytes) : disk.open(file);
    };
    const opening = { files: { ...disk, open }, task: UNWATCHED_TASK, gameData: [], confinedTo };
    const references = referencesOf(path, opening);
    references.findNow = (folder, name) => {
      const file = context.findDependency(folder, name);
      found.add(file);
      return file;
    };
    const diagnostics: Diagnostic[] = [];
    const asset = await reader.decode({ ...opening, path, source, references, diagnostics });
    return [digest, importer.convert({ path, size: source.size, asset, diagnostics }, context)];
  });
}

/** Another program's importer may return anything. */
function checkResult(importer: Importer, asset: ImportedAsset): void {
  const { payload, meta, runtimeExt } = Object(asset) as Partial<ImportedAsset>;
  if (!(payload instanceof Uint8Array) || typeof meta?.format !== 'string' || typeof runtimeExt !== 'string')
    throw new AssetError(`${importer.id} must return payload, meta and runtimeExt, and not in a promise.`);
  const isOwnExtension = /^\.[^./\\]+$/.test(runtimeExt) && runtimeExt !== META_EXTENSION;
  if (!isOwnExtension || importer.extensions.includes(runtimeExt) || runtimeExt !== (importer.runtimeExt ?? runtimeExt))
    throw new AssetError(`${importer.id} returned the runtimeExt “${runtimeExt}”, which is not its own.`);
}

const unlessEmpty = <Item>(items: Iterable<Item>): Item[] | undefined => {
  const list = [...items];
  return list.length > 0 ? list : undefined;
};

export async function importSource(snapshot: Snapshot, job: CookJob): Promise<Imported> {
  const { source, outputStem, mirror, options, flags, usedBy } = job;
  const importer = snapshot.registry.resolve(source);
  const references = snapshot.access.referencesOf(source);
  const route = (path: string): string => routeTo(folderOf(outputStem), path);
  const routeOrNull = (path: string | undefined): string | null => (path === undefined ? null : route(path));
  const dependencies = new Map<string, NonNullable<MetaFile['dependencies']>[number]>();
  const lookups = new Map<string, NonNullable<MetaFile['lookups']>[number]>();
  const uses = new Map<string, NonNullable<MetaFile['uses']>[number]>();
  const diagnostics: Diagnostic[] = [];

  const findDependency = (from: string, name: string): string | undefined => {
    if (isOffLimits(source, from)) return undefined;
    if (isRemoteReference(name) && !isOffLimits(source, name)) {
      const path = resolve(name);
      return findDependency(folderOf(path), nameOf(path));
    }
    const folder = resolve(folderOf(source), from);
    const found = references.findNow(folder, name);
    lookups.set(`${folder}\0${name}`, { folder: route(folder), name, found: routeOrNull(found) });
    return found;
  };
  const readDependency = (name: string): Uint8Array | undefined => {
    if (isOffLimits(source, name)) return undefined;
    const wanted = resolve(folderOf(source), name);
    const found = findDependency(folderOf(wanted), nameOf(wanted));
    const bytes = found === undefined ? undefined : readSource(found);
    if (found !== undefined && bytes) dependencies.set(found, { path: route(found), ...digestOf(bytes) });
    return bytes;
  };
  const context: CookContext = {
    ...layerOptions(options),
    outputPath: job.output,
    findDependency,
    readDependency,
    cookedPathOf(name) {
      if (isOffLimits(source, name)) return undefined;
      const path = resolve(folderOf(source), name);
      const output = cookedPathOf(snapshot, path, job);
      if (isOutsideMirror(snapshot, path, job) && !uses.has(path)) {
        const message = mirror
          ? `${nameOf(path)} lies outside the folder that --out mirrors, so it stays uncooked. Cook a folder that holds both.`
          : `${nameOf(path)} lies outside the project, so it stays uncooked. Move it into the folder of ${CONFIG_NAME}.`;
        diagnostics.push({ severity: 'warning', message });
      }
      uses.set(path, { source: route(path), output: routeOrNull(output) });
      return output;
    },
  };

  const [sourceDigest, asset] = await runImporter(importer, source, context, snapshot.access.confinedTo);
  checkResult(importer, asset);
  for (const name of asset.dependencies ?? [])
    if (!dependencies.has(resolve(folderOf(source), name))) readDependency(name);

  const all = [...(asset.diagnostics ?? []), ...diagnostics];
  const warnings = all
    .filter(({ severity }) => severity === 'warning')
    .map(({ message, file, line }) => ({ message, file: file && route(resolve(folderOf(source), file)), line }));
  const worstBlock = asset.quality?.at(0)?.worstBlock;
  const meta: MetaFile = {
    metaVersion: META_VERSION,
    importer: { id: importer.id, version: importer.version },
    source: { path: route(source), ...sourceDigest },
    output: digestOf(asset.payload),
    options,
    flags,
    mirror: mirror && { root: route(mirror.root), out: route(mirror.out) },
    usedBy: usedBy && route(usedBy),
    dependencies: unlessEmpty(dependencies.values()),
    lookups: unlessEmpty(lookups.values()),
    uses: unlessEmpty(uses.values()),
    warnings: unlessEmpty(warnings),
    meta: asset.meta,
    // Rounded, so that the last digits of a logarithm cannot differ between machines.
    psnr: asset.quality?.map(({ psnr }) => (Number.isFinite(psnr) ? Number(psnr.toFixed(3)) : null)),
    worstBlock: worstBlock && { x: worstBlock.x, y: worstBlock.y },
  };
  const output = outputStem + asset.runtimeExt;
  return { output, payload: asset.payload, meta, diagnostics: all };
}
