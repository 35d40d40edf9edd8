// Runs one importer, and makes the .meta of its result.
import { AssetError, type Diagnostic } from '../asset/diagnostics';
import type { Model } from '../asset/model';
import { type Digest, digestOf } from '../io/digest';
import { folderOf, resolve, routeTo } from '../io/paths';
import type { ImportContext, ImportedAsset, Importer } from './importer';
import { BuiltInImporter, wholeAsset } from './importers/builtIn';
import { textureImporter } from './importers/texture';
import { slotOptionsOf, usesIn } from './materialSlots';
import { META_EXTENSION, META_VERSION, type MetaFile } from './meta';
import { differingOptions, layerOptions, pickOptions } from './options';
import { cookedPathOf, importerOf, type Place, type Placement } from './places';
import { Reading, readWhole } from './reading';
import type { Snapshot } from './snapshot';
import { inputOf } from './status';
import type { Recipe } from './target';

/** Plain data, so that it can be sent to a worker. */
export interface CookJob extends Recipe, Omit<Place, 'importer'> {
  placement: Placement;
  /** Replace an edited or foreign output. */
  force: boolean;
  /** Set for an output that another command made: see imports.ts. */
  importId?: string;
}

export interface Imported {
  output: string;
  payload: Uint8Array;
  meta: MetaFile;
  diagnostics: Diagnostic[];
}

interface ReadModel extends Pick<Model, 'images' | 'materials'> {
  reading: Reading;
  digest: Digest;
}

/** A model's embedded images are cooked one after another, and it is read once for all of them. */
const latestModels = new WeakMap<Snapshot, ReadModel>();

async function readModel(snapshot: Snapshot, reading: Reading): Promise<ReadModel> {
  const latest = latestModels.get(snapshot);
  if (latest?.reading.source === reading.source) return latest;
  const [decoded, digest] = await reading.decodeSource();
  const { images, materials } = wholeAsset(decoded, 'mesh');
  latestModels.set(snapshot, { images, materials, reading, digest });
  return { images, materials, reading, digest };
}

/** Gives the source's digest too, and the reading whose dependencies count. */
async function runImporter(
  snapshot: Snapshot,
  job: CookJob,
  reading: Reading,
  context: ImportContext,
): Promise<[Importer, ImportedAsset, Digest, Reading]> {
  const path = inputOf(job);
  if (job.part !== undefined) {
    const model = await readModel(snapshot, reading);
    const bytes = model.images?.get(path);
    if (!bytes) throw new AssetError(`The model no longer holds the image ${job.part}. Cook the model.`);
    const slot = slotOptionsOf(usesIn(model.materials, job.source).filter(({ image }) => image === path));
    const project = snapshot.projectOf(folderOf(job.source));
    const [plain, slotted] = [undefined, slot?.options].map((layer) =>
      layerOptions(project?.defaults, layer, ...(project?.rulesFor(path) ?? []), job.flags),
    );
    const options = { ...context, ...pickOptions(slotted, differingOptions(plain, slotted)), cube: false };
    return [
      textureImporter,
      textureImporter.convert(await reading.decodeEmbedded(path, bytes), options),
      model.digest,
      model.reading,
    ];
  }
  const importer = importerOf(snapshot, path) ?? snapshot.registry.resolve(path);
  if (importer instanceof BuiltInImporter) {
    const [decoded, digest] = await reading.decodeSource();
    return [importer, importer.convert(decoded, context), digest, reading];
  }
  const bytes = readWhole(path);
  // Before the import, which may reuse the buffer.
  const digest = digestOf(bytes);
  const asset = importer.import(bytes, path, context);
  checkResult(importer, asset);
  for (const name of asset.dependencies ?? [])
    if (!reading.dependencies.has(resolve(folderOf(path), name))) reading.read(name);
  return [importer, asset, digest, reading];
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

const unlessEmpty = <Item>(items: Item[]): Item[] | undefined => (items.length > 0 ? items : undefined);

/** So that the last digits of a logarithm cannot differ between machines. */
const rounded = (value: number): number | null => (Number.isFinite(value) ? Number(value.toFixed(3)) : null);

export async function importSource(snapshot: Snapshot, job: CookJob, reading: Reading): Promise<Imported> {
  const { source, part, outputStem, options, flags, usedBy } = job;
  const { mirror } = job.placement;
  const route = (path: string): string => routeTo(folderOf(outputStem), path);
  const routeOrNull = (path: string | undefined): string | null => (path === undefined ? null : route(path));
  const uses = new Map<string, ReturnType<typeof cookedPathOf>>();
  const [importer, asset, digest, { dependencies, lookups }] = await runImporter(snapshot, job, reading, {
    outputPath: job.output,
    ...layerOptions(options),
    findDependency: reading.find,
    readDependency: (name) => reading.read(name),
    cookedPathOf(name) {
      if (reading.isOffLimits(name)) return undefined;
      const path = resolve(folderOf(source), name);
      if (!uses.has(path)) uses.set(path, cookedPathOf(snapshot, path, job));
      return uses.get(path)?.output;
    },
  });

  const diagnostics = [...(asset.diagnostics ?? [])];
  for (const { warning } of uses.values()) if (warning) diagnostics.push({ severity: 'warning', message: warning });
  const warnings = diagnostics
    .filter(({ severity }) => severity === 'warning')
    .map(({ message, file, line }) => ({ message, file: file && route(resolve(folderOf(source), file)), line }));
  const { worstBlock, channelPsnr, angle } = asset.quality?.at(0) ?? {};
  const meta: MetaFile = {
    metaVersion: META_VERSION,
    importer: { id: importer.id, version: importer.version },
    source: { path: route(source), part, ...digest },
    output: digestOf(asset.payload),
    options,
    flags,
    mirror: mirror && { root: route(mirror.root), out: route(mirror.out) },
    usedBy: usedBy && route(usedBy),
    dependencies: unlessEmpty([...dependencies].map(([path, content]) => ({ path: route(path), ...content }))),
    lookups: unlessEmpty(
      [...lookups.values()].map(({ folder, name, found }) => ({
        folder: route(folder),
        name,
        found: routeOrNull(found),
      })),
    ),
    uses: unlessEmpty([...uses].map(([path, { output }]) => ({ source: route(path), output: routeOrNull(output) }))),
    warnings: unlessEmpty(warnings),
    meta: asset.meta,
    role: asset.role,
    psnr: asset.quality?.map(({ psnr }) => rounded(psnr)),
    channelPsnr: channelPsnr === undefined ? undefined : rounded(channelPsnr),
    angle: angle === undefined ? undefined : (rounded(angle) ?? undefined),
    worstBlock: worstBlock && { x: worstBlock.x, y: worstBlock.y },
  };
  return { output: outputStem + asset.runtimeExt, payload: asset.payload, meta, diagnostics };
}
