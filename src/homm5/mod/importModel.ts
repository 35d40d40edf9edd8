// Any model as a geometry file with its documents: as a new Model, or in place of an existing one's mesh.
import { randomUUID } from 'node:crypto';
import { AssetError, type Diagnostic } from '../../asset/diagnostics';
import type { OpenContext } from '../../asset/format';
import type { Bone } from '../../asset/animation';
import type { Bounds, Model } from '../../asset/model';
import { expectKind } from '../../catalog/open';
import { folderOf, nameOf, routeBelow, upwardsFrom } from '../../io/paths';
import { appearanceAt } from '../../mesh/draw/appearance';
import { uvMatrixOf } from '../../mesh/draw/textureUse';
import { readAnimation } from '../animation/read';
import { isDataFolder, rootEvidence } from '../resolver/dataRoots';
import { type GameFile, Resolver, resolverInput } from '../resolver/resolver';
import { documentName, hasDocumentName } from '../xdb/documentName';
import { Documents, type XdbNode } from '../xdb/documents';
import { elementWithId, parseHref } from '../xdb/href';
import { readMaterials } from '../xdb/materials';
import { readModel } from '../xdb/modelDocument';
import { schemaOf } from '../xdb/schema';
import { VerbatimXml, type XmlContent, type XmlFields } from '../xdb/write';
import { child, childItems, childText, type XmlElement } from '../xdb/xml';
import { bindPlacement } from './bindPlacement';
import { writeGeometry, type WrittenGeometry } from './geometryWriter';
import { hrefBeside, loadImages, MaterialWriter } from './importMaterials';
import { influencesFor } from './importSkin';
import { belongsToGame } from './modRoots';
import { ModWriter, withFields, type Written } from './modWriter';
import { earlierImport, openSource } from './records';

/** A folder further above an output, such as a home folder's Maps, is not the mod's. */
const MAX_GUESSED_DEPTH = 3;
const TILE_SIDE = 2;
/** In tiles. The largest town has 13. */
const MAX_FOOTPRINT_SIDE = 64;

export interface ImportRequest {
  source: string;
  /** The Model document. */
  output: string;
  /** Also writes a static object and its place in the map editor's palette. */
  asObject?: boolean;
  force?: boolean;
}

interface OldModel {
  documents: Documents;
  node: XdbNode;
}

/** An item of `Materials`: a new one, or one of the old model's. */
type MaterialItem = { href: string } | XmlElement;

const vector = ([x, y, z]: number[]): XmlFields => ({ x, y, z });
const sizeOf = ({ min, max }: Bounds): number[] => max.map((high, axis) => high - min[axis]);

function geometryFields({ bounds, groups }: WrittenGeometry, uid: string, name: string): XmlFields {
  return {
    uid,
    Size: vector(sizeOf(bounds)),
    Center: vector(bounds.max.map((high, axis) => (high + bounds.min[axis]) / 2)),
    AIGeometry: '',
    NumMeshes: 1,
    MaterialQuantities: [groups.length],
    MeshNames: [name],
    MeshAnimated: [],
    MeshWindAffected: [],
  };
}

function lossesOf(model: Model, hasSkeleton: boolean): Diagnostic[] {
  const losses = [
    model.parts.some(({ primitive, count }) => primitive !== 'triangles' && count > 0) && 'lines and points',
    model.colors?.some((value) => value !== 255) && 'vertex colours',
    !hasSkeleton && model.skeleton && 'skin and skeleton',
    !hasSkeleton && model.clips?.length && 'clips',
  ].filter((loss) => typeof loss === 'string');
  const message = `Left out, since the game’s model cannot hold them: the source’s ${losses.join(', ')}.`;
  return losses.length > 0 ? [{ severity: 'warning', message }] : [];
}

/** By the source's material, the old model's item of the same name. Blender numbers a name that it has met before. */
async function keptItems(
  model: Model,
  { documents, node }: OldModel,
): Promise<(material: number) => XmlElement | undefined> {
  const items = childItems(node.element, 'Materials').map((item) => {
    const href = parseHref(item.href);
    return (href?.kind === 'id' && elementWithId(node.root, href.id)) || item;
  });
  const names = (await readMaterials(documents, node)).map(({ name }) => name);
  return (material) => {
    if (material < 0) return items.at(0);
    const { name } = model.materials[material];
    return items[names.includes(name) ? names.indexOf(name) : names.indexOf(name.replace(/\.\d{3}$/, ''))];
  };
}

async function bonesOf({ documents, node }: OldModel): Promise<Bone[] | undefined> {
  const skeleton = await documents.followChild(node, 'Skeleton');
  const file = skeleton && (await documents.binaryOf(skeleton, 'skeleton'));
  return file && (await readAnimation(documents, file.path, () => Promise.resolve([]))).skeleton;
}

/** An export has those groups too, and nothing in a source says that they were hidden. */
async function hiddenGroupWarnings({ documents: { input, resolver }, node }: OldModel): Promise<Diagnostic[]> {
  const model = await readModel(new Documents({ ...input, diagnostics: [] }, resolver), node).catch(() => undefined);
  const hidden = [
    ...new Set(model?.parts.flatMap(({ undrawn, object, group }) => (undrawn ? `${object} ${group}` : []))),
  ];
  const message = `The game did not draw ${hidden.join(', ')} of the old mesh, but draws all of the new one. Delete from the source what should stay hidden.`;
  return hidden.length > 0 ? [{ severity: 'warning', message }] : [];
}

/** An inline material can stand only once, and is named by its id after that. */
function materialList(items: MaterialItem[], text: string): XmlContent[] {
  return items.map((item, index) => {
    if (!('children' in item)) return item;
    const isRepeat = item.id !== undefined && items.indexOf(item) < index;
    return isRepeat ? { href: `#xpointer(id(${item.id})/Material)` } : new VerbatimXml(text.slice(item.from, item.to));
  });
}

/** Adds the geometry file, the materials and the documents of the model at `file`. */
export async function addModel(
  model: Model,
  file: GameFile,
  writer: ModWriter,
  context: OpenContext,
  old?: OldModel,
): Promise<{ bounds: Bounds; geometryPath: string }> {
  const { diagnostics } = writer;
  const name = documentName(file.gamePath);
  const prefix = file.gamePath.slice(0, file.gamePath.lastIndexOf('/') + 1) + name;
  const hasSkeleton = parseHref(child(old?.node.element, 'Skeleton')?.href) !== undefined;
  const bones = old && hasSkeleton ? await bonesOf(old) : undefined;
  diagnostics.push(...lossesOf(model, hasSkeleton));
  if (old) diagnostics.push(...(await hiddenGroupWarnings(old)));
  const images = await loadImages(model, context, diagnostics);
  const keptItem = old && (await keptItems(model, old));
  const geometry = writeGeometry(model, {
    influencesOf: hasSkeleton ? influencesFor(model, bones, diagnostics) : undefined,
    placement: bindPlacement(model, bones, diagnostics),
    uvMatrixOf: (material) => uvMatrixOf(model.materials[material]?.maps.diffuse ?? { name: '', path: null }),
  });

  const materials = new MaterialWriter(writer, images, prefix);
  const itemOf = new Map<number, MaterialItem>();
  const kept: string[] = [];
  for (const material of new Set(geometry.groups.map((group) => group.material))) {
    const look = appearanceAt(images.appearances, material);
    const repeats = geometry.groups.some((group) => group.material === material && group.repeats);
    const item = keptItem?.(material);
    if (item && look.maps.diffuse) kept.push(look.name);
    itemOf.set(material, item ?? { href: await materials.add(look, repeats) });
  }
  if (kept.length > 0)
    diagnostics.push({
      severity: 'info',
      message: `The model keeps its own material and picture for ${kept.join(', ')}. Replace a picture separately.`,
    });
  const items = geometry.groups.map(({ material }) => itemOf.get(material)!);

  // Models share geometry files and their documents, so only those that an earlier import made are changed in place.
  const oldGeometry = await old?.documents.followChild(old.node, 'Geometry');
  const isInline = oldGeometry !== undefined && oldGeometry.root === old?.node.root;
  const oldUid = childText(oldGeometry?.element, 'uid');
  const isOwn = writer.earlier?.uid === oldUid && /^[\w-]+$/.test(oldUid);
  const uid = isOwn ? oldUid : randomUUID().toUpperCase();
  const binary = await writer.fileInRoot(`bin/Geometries/${uid}`);
  writer.add(binary, geometry.bytes);
  const fields = geometryFields(geometry, uid, name);
  let document = isOwn && oldGeometry ? oldGeometry.file : await writer.fileInRoot(`${prefix}-geom.xdb`);
  const isTaken = async ({ gamePath }: GameFile): Promise<boolean> =>
    !isOwn && !!(await old?.documents.resolver.find(`/${gamePath}`));
  for (let number = 2; await isTaken(document); number++)
    document = await writer.fileInRoot(`${prefix}-geom${number}.xdb`);
  if (!oldGeometry && hasSkeleton)
    throw new AssetError(
      'The model’s Geometry document, which names its root joint, was not found. Name the game folder.',
      { needsGameData: true },
    );
  if (!oldGeometry) await writer.addDocument(document, 'Geometry', { uid, RootMesh: name, ...fields });
  else if (!isInline)
    await writer.addChanged(oldGeometry.file, document, (text) => withFields(text, oldGeometry.element.from, fields));

  const Geometry = isInline || (isOwn && oldGeometry) ? undefined : { href: hrefBeside(document, 'Geometry') };
  if (!old) await writer.addDocument(file, 'Model', { Materials: materialList(items, ''), Geometry });
  else
    await writer.addChanged(old.node.file, file, (text) => {
      const changed = isInline ? withFields(text, oldGeometry.element.from, fields) : text;
      return withFields(changed, old.node.element.from, { Materials: materialList(items, text), Geometry });
    });
  return { bounds: geometry.bounds, geometryPath: binary.path };
}

async function addObject(model: GameFile, bounds: Bounds, writer: ModWriter): Promise<void> {
  const [across, along] = sizeOf(bounds).map((size) => Math.max(1, Math.round(size / TILE_SIDE)));
  if (Math.max(across, along) > MAX_FOOTPRINT_SIDE)
    throw new AssetError(
      `The model would cover ${across} × ${along} tiles, and the limit is ${MAX_FOOTPRINT_SIDE} a side. A tile is 2 units wide: scale it down in your modelling program, or import it without a map object.`,
    );
  // A model that stands beside its origin takes its footprint along.
  const middle = (axis: number): number =>
    bounds.min[axis] * bounds.max[axis] > 0 ? (bounds.min[axis] + bounds.max[axis]) / 2 : 0;
  const first = (side: number, axis: number): number =>
    Math.trunc(middle(axis) / TILE_SIDE) - Math.floor((side - 1) / 2);
  const blockedTiles = Array.from({ length: across * along }, (_, tile) => ({
    x: first(across, 0) + (tile % across),
    y: first(along, 1) + Math.floor(tile / across),
  }));
  const name = documentName(model.gamePath);
  const shared = await writer.fileInRoot(`MapObjects/Imported/${name}.(AdvMapStaticShared).xdb`);
  await writer.addDocument(shared, 'AdvMapStaticShared', {
    Model: { href: `/${model.gamePath}#xpointer(/Model)` },
    blockedTiles,
  });
  const link = await writer.fileInRoot(`MapObjects/_(AdvMapObjectLink)/Imported/${name}.xdb`);
  await writer.addDocument(link, 'AdvMapObjectLink', {
    Link: { href: `/${shared.gamePath}#xpointer(/AdvMapStaticShared)` },
  });
}

/** The output's folders may not exist yet, so where nothing shows a root, their names do. */
async function rootFor(output: string, resolver: Resolver, diagnostics: Diagnostic[]): Promise<string> {
  const { files } = resolver.input;
  const own = resolver.ownMounts[0].root;
  if (resolver.hasListedRoots || (await rootEvidence(files, own)) === 'sure') return own;
  const isUsual = (folder: string): boolean => isDataFolder(nameOf(folder)) || /^models?$/i.test(nameOf(folder));
  const top = [...upwardsFrom(folderOf(output))]
    .slice(0, MAX_GUESSED_DEPTH)
    .find((folder) => isUsual(folder) && !isUsual(folderOf(folder)));
  const root = folderOf(top ?? output);
  const message =
    'This is taken as the top of the mod, and gets bin/Geometries. For another, make a folder MapObjects there, or list it under "roots" in helio.json.';
  diagnostics.push({ severity: 'info', file: root, message });
  return root;
}

/** Nothing is written while files are in the way, unless by force. */
export async function importModel(
  { source, output, asObject, force }: ImportRequest,
  context: OpenContext,
): Promise<Written & { inTheWay: string[] }> {
  if (!hasDocumentName(output)) throw new AssetError('The name of a Model document ends in .xdb.', { file: output });
  if (nameOf(output).includes('#'))
    throw new AssetError('No reference can lead to a name with # in it.', { file: output });
  if (await belongsToGame(output, context, folderOf(output)))
    throw new AssetError(
      'This lies in an archive or in the game’s folder, which are never changed. Import into your mod.',
      { file: output },
    );
  const input = resolverInput(output, context);
  const resolver = await Resolver.for(input);
  const root = await rootFor(output, resolver, input.diagnostics);
  const file = { path: output, gamePath: routeBelow(root, output)! };
  const opened = await openSource(source, context);
  const earlier = await earlierImport(source, output, context);
  const writer = Object.assign(new ModWriter(context, root), { schema: await schemaOf(resolver), earlier });
  writer.diagnostics.push(...input.diagnostics, ...opened.diagnostics);
  const documents = new Documents(input, resolver);
  const node = earlier?.isSameSource && (await context.files.stat(output)) ? await documents.load(file) : undefined;
  const { bounds, geometryPath } = await addModel(
    expectKind(opened, 'mesh'),
    file,
    writer,
    context,
    node && { documents, node },
  );
  if (asObject) await addObject(file, bounds, writer);
  const inTheWay = force ? [] : await writer.replaced();
  if (inTheWay.length > 0) return { output, files: [], backups: [], diagnostics: [], inTheWay };
  return { ...(await writer.commit(output, opened, geometryPath)), inTheWay };
}
