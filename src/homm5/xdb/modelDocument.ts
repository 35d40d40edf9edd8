import { AssetError, toDiagnostic } from '../../asset/diagnostics';
import type { Model } from '../../asset/model';
import { withSource } from '../../io/fileSystem';
import type { ClipReference } from '../animation/search';
import { readContainerFile } from '../container/read';
import { type GeometryMesh, parseGeometry } from '../geometry/parse';
import { type GeometryDetails, toModel } from '../geometry/toModel';
import { Documents, type XdbNode } from './documents';
import { readMaterials } from './materials';
import { child, childItems } from './xml';

/** Gives a model's clips. It gets documents whose problems are not reported. */
export type ClipFinder = (quiet: Documents, model: XdbNode) => Promise<ClipReference[]>;

/** `later` marks a model that has a skeleton as partial. Without any, it is still. */
export type Clips = ClipFinder | 'later';

/** A still view needs no skeleton, so a missing one is worth no warning. */
async function readMotion(
  { input, resolver }: Documents,
  model: XdbNode,
  clips?: Clips,
): Promise<Pick<GeometryDetails, 'skeletonPath' | 'animation'>> {
  const quiet = new Documents(input, resolver);
  const skeleton = await quiet.followChild(model, 'Skeleton');
  const skeletonPath = skeleton && (await quiet.binaryOf(skeleton, 'skeleton'))?.path;
  if (!clips) return { skeletonPath };
  if (!skeletonPath) {
    const message = 'The skeleton file was not found, so the model stays still.';
    if (child(model.element, 'Skeleton')?.href) input.diagnostics.push({ severity: 'info', message });
    return {};
  }
  if (clips === 'later') return { skeletonPath, animation: { isPartial: true } };
  const { readAnimation } = await import('../animation/read');
  return { skeletonPath, animation: await readAnimation(quiet, skeletonPath, () => clips(quiet, model)) };
}

/** The names, materials and motion that a `Geometry` element and its `Model` give to a geometry file. */
export async function readDetails(
  documents: Documents,
  geometry: XdbNode,
  model?: XdbNode,
  clips?: Clips,
): Promise<GeometryDetails> {
  const quantities = childItems(geometry.element, 'MaterialQuantities').map(({ text }) => parseInt(text, 10) || 0);
  return {
    meshNames: childItems(geometry.element, 'MeshNames').map(({ text }) => text),
    quantities: quantities.length > 0 ? quantities.map((quantity) => Math.max(0, quantity)) : undefined,
    materials: model ? await readMaterials(documents, model) : [],
    modelPath: model?.file.path,
    ...(model && (await readMotion(documents, model, clips))),
  };
}

async function readMeshes({ input }: Documents, path: string): Promise<GeometryMesh[]> {
  try {
    return parseGeometry(await withSource(input.files, path, readContainerFile));
  } catch (error) {
    const { message, offset } = toDiagnostic(error);
    throw new AssetError(`The model’s geometry file cannot be read. ${message}`, { file: path, offset });
  }
}

/** The model that a `Model` or `Geometry` element is, or that another names. Without its geometry file there is none. */
export async function readModel(documents: Documents, start: XdbNode, clips?: Clips): Promise<Model> {
  const type = start.element.name;
  const model = type === 'Model' ? start : await documents.followChild(start, 'Model');
  const geometry = type === 'Geometry' ? start : await documents.followChild(model, 'Geometry');
  const file = geometry && (await documents.binaryOf(geometry, 'geometry file'));
  if (!geometry || !file) {
    const { message, ...place } = documents.takeProblems().at(-1) ?? { message: `This ${type} names no geometry.` };
    throw new AssetError(`There is nothing to draw. ${message}`, place);
  }
  const meshes = await readMeshes(documents, file.path);
  const details = await readDetails(documents, geometry, model, clips);
  documents.reportProblems();
  return toModel(meshes, file.path, documents.input.diagnostics, details);
}
