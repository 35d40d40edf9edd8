// Puts a picture into a texture, or a mesh into a model.
import { AssetError, type Diagnostic } from '../../asset/diagnostics';
import type { OpenContext } from '../../asset/format';
import type { Texture } from '../../asset/texture';
import { expectKind } from '../../catalog/open';
import { extensionOf, nameOf, withoutExtension } from '../../io/paths';
import { type GameFile, Resolver, resolverInput } from '../resolver/resolver';
import { Documents, type XdbNode } from '../xdb/documents';
import { readMaterials } from '../xdb/materials';
import { scanDocuments } from '../xdb/scan';
import { schemaOf } from '../xdb/schema';
import { child, childItems, childText } from '../xdb/xml';
import { ddsLike, readDdsFacts } from './gameDds';
import { addModel, importModel } from './importModel';
import { belongsToGame } from './modRoots';
import { ModWriter, withFields, type Written } from './modWriter';
import { earlierImport, openSource } from './records';
import { hasDocumentName } from '../xdb/documentName';

export interface ReplaceRequest {
  /** A .dds, or a Texture, Material, Model or …Shared document. */
  target: string;
  source: string;
  /** The data root that takes the overrides of the game's files. */
  mod?: string;
  /** Which of a model's materials gets the picture. */
  material?: string;
}

const isDds = (path: string): boolean => extensionOf(path) === '.dds';

function failure(documents: Documents, file: GameFile, otherwise: string): AssetError {
  const { message, ...place } = documents.takeProblems().at(-1) ?? { message: otherwise };
  return new AssetError(message, { file: file.path, ...place });
}

async function load(documents: Documents, file: GameFile): Promise<XdbNode> {
  if (!hasDocumentName(file.path))
    throw new AssetError('Name a .dds, or a Texture, Material or Model document, to be replaced.', { file: file.path });
  const node = await documents.load(file);
  if (node) return node;
  throw failure(documents, file, 'The document cannot be read.');
}

async function modelOf(documents: Documents, node: XdbNode): Promise<XdbNode> {
  const model = node.element.name === 'Model' ? node : await documents.followChild(node, 'Model');
  if (model) return model;
  throw failure(documents, node.file, `A ${node.element.name} is no Model, and names none.`);
}

/** The Texture documents that a document leads to, by the name of the first material that has each. */
async function texturesOf(documents: Documents, node: XdbNode): Promise<Map<string, XdbNode>> {
  if (node.element.name === 'Texture') return new Map([['', node]]);
  const textures = new Map<string, XdbNode>();
  const model = child(node.element, 'Texture') ? undefined : await modelOf(documents, node);
  const names = model ? (await readMaterials(documents, model)).map(({ name }) => name) : [''];
  for (const [index, name] of names.entries()) {
    const material = model
      ? await documents.follow(model, childItems(model.element, 'Materials')[index], 'Material')
      : node;
    const texture = await documents.followChild(material, 'Texture');
    if (texture && ![...textures.values()].some(({ element }) => element === texture.element))
      textures.set(name, texture);
  }
  if (textures.size > 0) return textures;
  throw failure(documents, node.file, 'This document leads to no texture.');
}

/** The Texture documents whose `DestName` is this file, the one of its own name first. */
async function documentsOfDds(documents: Documents, dds: GameFile): Promise<XdbNode[]> {
  const { resolver, input } = documents;
  const naming = async (candidates: (GameFile | undefined)[]): Promise<XdbNode[]> => {
    const nodes: XdbNode[] = [];
    for (const file of candidates) {
      const node = file && (await documents.load(file));
      const named = node?.element.name === 'Texture' && (await documents.fileOf(node, 'DestName', 'texture'));
      if (named && named.path === dds.path && !nodes.includes(node)) nodes.push(node);
    }
    return nodes;
  };
  const clue = /[^/&<>"']*$/.exec(dds.path.toLowerCase())?.[0] ?? '';
  const found = new Set([`${withoutExtension(dds.gamePath)}.xdb`]);
  for (const mount of await resolver.modMounts()) {
    await scanDocuments(input.files, mount, {
      wants: (type) => type === 'Texture',
      visit: ({ gamePath }, text) => text.toLowerCase().includes(clue) && found.add(gamePath),
      signal: input.task.signal,
    });
  }
  return naming(await Promise.all([...found].map((gamePath) => resolver.find(`/${gamePath}`))));
}

async function replaceTexture(
  documents: Documents,
  writer: ModWriter,
  target: GameFile,
  request: ReplaceRequest,
  picture: Texture,
): Promise<string> {
  let dds: GameFile | undefined = target;
  let nodes: XdbNode[];
  if (isDds(target.path)) {
    nodes = await documentsOfDds(documents, target);
  } else {
    const textures = await texturesOf(documents, await load(documents, target));
    const { material = textures.size === 1 ? [...textures.keys()][0] : undefined } = request;
    const node = material === undefined ? undefined : textures.get(material);
    if (!node)
      throw new AssetError(`Say with --material which texture to replace: ${[...textures.keys()].join(', ')}.`, {
        file: target.path,
      });
    dds = await documents.fileOf(node, 'DestName', 'texture');
    if (!dds) throw failure(documents, node.file, 'The Texture document names no .dds in DestName.');
    nodes = [node, ...(await documentsOfDds(documents, dds)).filter(({ element }) => element !== node.element)];
  }
  const old = await readDdsFacts(documents.input.files, dds.path);
  const premultiply = childText(nodes.at(0)?.element, 'ConversionType') === 'CONVERT_TRANSPARENT';
  const { bytes, fields } = ddsLike(old, picture, premultiply, nameOf(dds.path), writer.diagnostics);
  const place = await writer.placeOf(dds);
  if (await documents.input.files.isSameFile(place.path, request.source))
    throw new AssetError('The source is the very file that it would replace.', { file: request.source });
  writer.add(place, bytes);
  for (const { file, element } of nodes)
    await writer.addChanged(file, await writer.placeOf(file), (text) => withFields(text, element.from, fields));
  return place.path;
}

/** What a caller must ask the user before it can replace `target`. */
export async function replaceChoices(
  target: string,
  context: OpenContext,
): Promise<{ needsMod: boolean; isModel: boolean; materials: string[] }> {
  const documents = await Documents.for(resolverInput(target, context));
  const node = isDds(target) ? undefined : await load(documents, documents.resolver.file);
  const textures = node && (await texturesOf(documents, node).catch(() => undefined));
  const isModel = node?.element.name === 'Model' || child(node?.element, 'Model') !== undefined;
  return { needsMod: await belongsToGame(target, context), isModel, materials: [...(textures?.keys() ?? [])] };
}

export async function replace(request: ReplaceRequest, context: OpenContext): Promise<Written> {
  const { target, source, mod } = request;
  if ((await context.files.stat(target))?.type !== 'file')
    throw new AssetError('There is no such file to replace.', { file: target });
  const input = resolverInput(target, context);
  let resolver = await Resolver.for(input);
  let { file } = resolver;
  let { root } = resolver.ownMounts[0];
  if (await belongsToGame(target, context, mod)) {
    if (mod === undefined)
      throw new AssetError(
        'This lies in an archive or in the game’s folder, which are never changed. Name your mod’s folder with --mod.',
        { file: target },
      );
    if (await belongsToGame(`${mod}/_`, context, mod))
      throw new AssetError('This is the game’s own folder, or an archive. Keep the mod in another.', { file: mod });
    // An override that the mod has already is what gets replaced.
    resolver = Resolver.inRoots(input, [{ root: (root = mod) }, ...resolver.ownMounts]);
    file = (await resolver.find(`/${file.gamePath}`)) ?? file;
  }
  const documents = new Documents(input, resolver);
  const opened = await openSource(source, context);
  const asset = expectKind(opened, 'texture', 'mesh');
  const writer = new ModWriter(context, root);
  writer.diagnostics.push(...opened.diagnostics);
  if (asset.kind === 'texture') {
    const output = await replaceTexture(documents, writer, file, request, asset);
    writer.earlier = await earlierImport(source, output, context);
    return writer.commit(output, opened);
  }
  if (isDds(target)) throw new AssetError('A model cannot replace a texture. Name a picture.', { file: source });
  const node = await modelOf(documents, await load(documents, file));
  const output = await writer.placeOf(node.file);
  writer.earlier = await earlierImport(source, output.path, context);
  writer.schema = await schemaOf(resolver);
  const { geometryPath } = await addModel(asset, output, writer, context, { documents, node });
  return writer.commit(output.path, opened, geometryPath);
}

/** Makes an output again from the source that its .meta names. */
export async function reimport(source: string, output: string, context: OpenContext): Promise<Diagnostic[]> {
  if (!isDds(output) && !(await context.files.stat(output)))
    return (await importModel({ source, output }, context)).diagnostics;
  const { root } = (await Resolver.for(resolverInput(output, context))).ownMounts[0];
  return (await replace({ target: output, source, mod: root }, context)).diagnostics;
}
