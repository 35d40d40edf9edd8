import type { FormatWriter, WriteContext } from '../../asset/format';
import type { MapSlot, Model, ModelPart } from '../../asset/model';
import { paceOf } from '../../io/task';
import { gather, LocalNumbers } from '../../mesh/arrays';
import { linearOf } from '../../mesh/colors';
import { appearanceAt } from '../../mesh/draw/appearance';
import { groupParts, joinedIndices } from '../../mesh/draw/layout';
import { withNormals } from '../../mesh/normals';
import { withTangents } from '../../mesh/tangents';
import { isZeroVector, normalise, withYUp } from '../../mesh/vertices';
import { ModelImages } from '../modelImages';
import { MODES } from './constants';
import { GlbFile } from './glbFile';
import { type GlbMaterial, GlbMaterials, SLOTS_LEFT_OUT } from './writeMaterials';
import { writeSkeleton } from './writeSkeleton';

/** The highest 16-bit index restarts a strip, so glTF forbids it. */
const MAX_SHORT_VERTICES = 0xffff;
const LINEAR_SHORTS = Uint16Array.from({ length: 256 }, (_, byte) => Math.round(linearOf(byte / 255) * 0xffff));

type Skin = NonNullable<Model['skin']>;

function unitNormals(normals: Float32Array): Float32Array {
  normalise(normals);
  for (let vertex = 0; vertex * 3 < normals.length; vertex++)
    if (isZeroVector(normals, vertex)) normals[vertex * 3 + 1] = 1;
  return normals;
}

function transformed(uvs: Float32Array, [uu, vu, shiftU, uv, vv, shiftV]: number[] = [1, 0, 0, 0, 1, 0]): Float32Array {
  for (let at = 0; at < uvs.length; at += 2) {
    const u = uvs[at];
    uvs[at] = uu * u + vu * uvs[at + 1] + shiftU;
    uvs[at + 1] = uv * u + vv * uvs[at + 1] + shiftV;
  }
  return uvs;
}

function linearColors(colors: Uint8Array): Uint16Array {
  const linear = new Uint16Array(colors.length);
  for (let at = 0; at < colors.length; at++) linear[at] = (at & 3) === 3 ? colors[at] * 257 : LINEAR_SHORTS[colors[at]];
  return linear;
}

/** As glTF wants it: no joint twice, joint 0 where the weight is 0, and a sum of 1. A still vertex gets `stillJoint`. */
function strictSkin({ bones, weights }: Skin, stillJoint: number): Skin {
  const strict = { bones: new Uint16Array(bones.length), weights: new Float32Array(bones.length) };
  for (let first = 0; first < bones.length; first += 4) {
    let [end, sum] = [first, 0];
    for (let from = first; from < first + 4; from++) {
      if (!(weights[from] > 0)) continue;
      let to = first;
      while (to < end && strict.bones[to] !== bones[from]) to++;
      end = Math.max(end, to + 1);
      strict.bones[to] = bones[from];
      strict.weights[to] += weights[from];
      sum += weights[from];
    }
    for (let at = first; at < end; at++) strict.weights[at] /= sum;
    if (end === first) [strict.bones[first], strict.weights[first]] = [stillJoint, 1];
  }
  return strict;
}

class MeshWriter {
  private readonly numbers = new LocalNumbers();

  constructor(
    private readonly file: GlbFile,
    private readonly model: Model,
  ) {}

  /** Of parts with one material and one kind of primitive. */
  primitive(parts: readonly ModelPart[], { index: material, uvMatrix, hasNormalMap }: GlbMaterial): object {
    const { model, file } = this;
    const { positions, normals, tangents, uvs, colors, skin } = model;
    const kind = parts[0].primitive;
    const indices = joinedIndices(model, parts);
    const sources = this.numbers.renumber(indices, indices, positions.length / 3);
    const attributes: Record<string, number> = {
      POSITION: file.accessor(gather(positions, 3, sources), 'VEC3', 'vertices', { hasLimits: true }),
    };
    const hasNormals = normals && (kind === 'triangles' || model.triangles.length === 0);
    if (hasNormals) attributes.NORMAL = file.accessor(unitNormals(gather(normals, 3, sources)), 'VEC3', 'vertices');
    if (hasNormals && tangents && hasNormalMap)
      attributes.TANGENT = file.accessor(gather(tangents, 4, sources), 'VEC4', 'vertices');
    if (uvs) attributes.TEXCOORD_0 = file.accessor(transformed(gather(uvs, 2, sources), uvMatrix), 'VEC2', 'vertices');
    if (colors)
      attributes.COLOR_0 = file.accessor(linearColors(gather(colors, 4, sources)), 'VEC4', 'vertices', {
        normalized: true,
      });
    if (skin) attributes.JOINTS_0 = file.accessor(gather(skin.bones, 4, sources), 'VEC4', 'vertices');
    if (skin) attributes.WEIGHTS_0 = file.accessor(gather(skin.weights, 4, sources), 'VEC4', 'vertices');
    const stored = sources.length <= MAX_SHORT_VERTICES ? new Uint16Array(indices) : indices;
    return { attributes, indices: file.accessor(stored, 'SCALAR', 'indices'), material, mode: MODES[kind] };
  }
}

/** Y-up, with a node for each object and group, and the textures, bones and clips inside. */
async function encode(stored: Model, context: WriteContext): Promise<Uint8Array[]> {
  const { diagnostics } = context;
  const images = await ModelImages.load(stored, context);
  const uses = (slot: MapSlot): boolean => images.appearances.some(({ maps }) => maps[slot]);
  const shaded = withNormals(withYUp(stored));
  const { skeleton = [], clips = [] } = stored;
  const skin = shaded.skin && skeleton.length > 0 ? shaded.skin : undefined;
  const model = uses('normal') ? withTangents({ ...shaded, skin }) : { ...shaded, skin };
  model.skin &&= strictSkin(model.skin, skeleton.length);

  const file = new GlbFile();
  const hasStillVertices = model.skin?.bones.includes(skeleton.length) ?? false;
  const roots =
    skeleton.length + clips.length > 0
      ? [writeSkeleton(file, stored, model.origin, hasStillVertices, diagnostics)]
      : [];
  const [meshes, materials, pace] = [new MeshWriter(file, model), new GlbMaterials(file, images), paceOf(context.task)];
  const parts = model.parts.filter(({ count }) => count > 0);
  const groups = groupParts(parts, ({ object, group, node }) => JSON.stringify([object, group, node]));
  for (const members of groups) {
    const own = members.map((index) => parts[index]);
    const name = [...new Set([own[0].object, own[0].group])].filter(Boolean).join('/');
    const primitives: object[] = [];
    for (const alike of groupParts(own, ({ primitive, material }) => primitive + material)) {
      const material = await materials.get(appearanceAt(images.appearances, own[alike[0]].material));
      primitives.push(
        meshes.primitive(
          alike.map((index) => own[index]),
          material,
        ),
      );
      await pace(roots.length / (groups.length + 1));
    }
    const place = model.skin ? { skin: 0 } : { translation: model.origin.some(Boolean) ? model.origin : undefined };
    roots.push(file.add('nodes', { name, mesh: file.add('meshes', { name, primitives }), ...place }));
  }
  file.add('scenes', { nodes: roots });
  const leftOut = SLOTS_LEFT_OUT.filter(uses);
  if (leftOut.length > 0) {
    const message = `GLB has no place for ${leftOut.join(', ')} maps, so they are left out. An OBJ export keeps them.`;
    diagnostics.push({ severity: 'warning', message });
  }
  return file.finish();
}

export const writer: FormatWriter<Model> = { encode };
