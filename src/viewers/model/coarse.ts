import { MeshoptSimplifier } from 'meshoptimizer/simplifier';
import type { Model, Primitive } from '../../asset/model';
import { gather, IntList } from '../../mesh/arrays';
import {
  CORNERS,
  type DrawMesh,
  type DrawPart,
  indicesOf,
  type Layout,
  layOut,
  primitiveCount,
} from '../../mesh/draw/layout';

/** About what software rendering draws twenty times a second. */
const COARSE_PRIMITIVES = 50_000;
const LARGE_PRIMITIVES = 200_000;
/** Fewer would not keep even a box's shape. */
const MIN_PART_PRIMITIVES = 12;

export const isLarge = ({ parts }: Model): boolean => primitiveCount(parts) > LARGE_PRIMITIVES;

/** About `wanted` of the part's primitives, as indices into the mesh's vertices. */
function reduced(mesh: DrawMesh, part: DrawPart, wanted: number): Uint32Array {
  const { firstVertex, vertexCount, primitive, count } = part;
  const indices = indicesOf(mesh, part, part.start);
  if (wanted >= count) return indices;
  if (primitive !== 'triangles') {
    const kept = Uint32Array.from({ length: wanted }, (_, index) => Math.floor((index * count) / wanted));
    return gather(indices, CORNERS[primitive], kept);
  }
  const own = new Uint32Array(indices.length);
  for (let at = 0; at < own.length; at++) own[at] = indices[at] - firstVertex;
  const positions = mesh.positions.subarray(firstVertex * 3, (firstVertex + vertexCount) * 3);
  const [simplified] = MeshoptSimplifier.simplifySloppy(own, positions, 3, null, wanted * 3, 1);
  return simplified.map((index) => index + firstVertex);
}

/** A stand-in with the same parts, to draw while the full mesh is on its way or too slow to orbit. */
export async function coarseLayout(model: Model, { mesh, sources }: Layout): Promise<Layout> {
  await MeshoptSimplifier.ready;
  const share = COARSE_PRIMITIVES / primitiveCount(model.parts);
  const fewest = Math.min(MIN_PART_PRIMITIVES, Math.floor(COARSE_PRIMITIVES / mesh.parts.length));
  const lists: Record<Primitive, IntList> = { triangles: new IntList(), lines: new IntList(), points: new IntList() };
  let owed = 0;
  const parts = mesh.parts.map((part) => {
    // The remainder carries over, so that some of very many tiny parts are kept.
    owed += part.count * share;
    const wanted = Math.max(fewest, Math.floor(owed));
    owed %= 1;
    const list = lists[part.primitive];
    const size = CORNERS[part.primitive];
    const first = list.length / size;
    if (wanted > 0) for (const vertex of reduced(mesh, part, wanted)) list.push(sources[vertex]);
    return { ...part, first, count: list.length / size - first };
  });
  const { triangles, lines, points } = lists;
  const coarse = layOut({
    ...model,
    parts,
    triangles: triangles.unsigned(),
    lines: lines.unsigned(),
    points: points.unsigned(),
  });
  // The page frames the model by these, whichever mesh it has.
  coarse.mesh.parts.forEach((part, index) => (part.bounds = mesh.parts[index].bounds));
  return coarse;
}
