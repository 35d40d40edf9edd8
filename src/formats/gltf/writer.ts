import { type Accessor, Document, Logger, Primitive, type TypedArray, WebIO } from '@gltf-transform/core';
import type { FormatWriter, WriteContext } from '../../asset/format';
import type { Model, ModelPart, Vec3 } from '../../asset/model';
import { checkpoint } from '../../io/task';
import { gather } from '../../mesh/arrays';
import { appearanceAt } from '../../mesh/draw/appearance';
import { CORNERS, groupParts, indicesOf, VertexNumbering } from '../../mesh/draw/layout';
import { withNormals } from '../../mesh/normals';
import { isZeroVector, normalise } from '../../mesh/vertices';
import { type GlbMaterial, GlbMaterials, SLOTS_LEFT_OUT, toLinear } from './writeMaterials';
import { ModelImages } from '../modelImages';

const MODES = { triangles: Primitive.Mode.TRIANGLES, lines: Primitive.Mode.LINES, points: Primitive.Mode.POINTS };
/** The highest 16-bit index restarts a strip, so glTF forbids it. */
const MAX_SHORT_VERTICES = 0xffff;
const PARTS_PER_CHECKPOINT = 256;
const LINEAR_SHORTS = Uint16Array.from({ length: 256 }, (_, byte) => Math.round(toLinear(byte / 255) * 0xffff));

/** In place. glTF forbids numbers that are not finite, so they become zero. */
function toYUp<Vectors extends Float32Array | Vec3>(vectors: Vectors, upAxis: Model['upAxis']): Vectors {
  for (let at = 0; at < vectors.length; at++) if (!Number.isFinite(vectors[at])) vectors[at] = 0;
  for (let at = 0; upAxis === 'z' && at < vectors.length; at += 3) {
    const y = vectors[at + 1];
    vectors[at + 1] = vectors[at + 2];
    vectors[at + 2] = 0 - y;
  }
  return vectors;
}

function unitNormals(normals: Float32Array): Float32Array {
  normalise(normals);
  for (let vertex = 0; vertex * 3 < normals.length; vertex++)
    if (isZeroVector(normals, vertex)) normals[vertex * 3 + 1] = 1;
  return normals;
}

function transformed(uvs: Float32Array, transform: number[]): Float32Array {
  for (let at = 0; at < uvs.length; at++) {
    const value = uvs[at] * transform[at & 1] + transform[2 + (at & 1)];
    uvs[at] = Number.isFinite(Math.fround(value)) ? value : 0;
  }
  return uvs;
}

function linearColors(colors: Uint8Array): Uint16Array {
  const linear = new Uint16Array(colors.length);
  for (let at = 0; at < colors.length; at++) linear[at] = (at & 3) === 3 ? colors[at] * 257 : LINEAR_SHORTS[colors[at]];
  return linear;
}

class GlbBuilder {
  readonly document = new Document().setLogger(new Logger(Logger.Verbosity.SILENT));
  private readonly buffer = this.document.createBuffer();
  private readonly vertices: VertexNumbering;

  constructor(private readonly model: Model) {
    this.vertices = new VertexNumbering(model);
  }

  /** Of parts with one material and one kind of primitive. */
  primitive(parts: readonly ModelPart[], { material, uvTransforms }: GlbMaterial): Primitive {
    const { model, vertices } = this;
    const { positions, normals, uvs, colors, upAxis } = model;
    const kind = parts[0].primitive;
    const indices = new Uint32Array(parts.reduce((sum, { count }) => sum + count, 0) * CORNERS[kind]);
    const firstVertex = vertices.count;
    vertices.restart();
    let offset = 0;
    for (const part of parts) {
      vertices.copy(indicesOf(model, part, part.first), indices, offset);
      offset += part.count * CORNERS[kind];
    }
    for (let at = 0; at < indices.length; at++) indices[at] -= firstVertex;
    const sources = vertices.sources.subarray(firstVertex);

    const primitive = this.document.createPrimitive().setMode(MODES[kind]).setMaterial(material);
    primitive.setIndices(
      this.accessor('SCALAR', sources.length <= MAX_SHORT_VERTICES ? new Uint16Array(indices) : indices),
    );
    primitive.setAttribute('POSITION', this.accessor('VEC3', toYUp(gather(positions, 3, sources), upAxis)));
    if (normals && kind === 'triangles')
      primitive.setAttribute('NORMAL', this.accessor('VEC3', unitNormals(toYUp(gather(normals, 3, sources), upAxis))));
    for (const [set, transform] of (uvTransforms.length > 0 ? uvTransforms : [[1, 1, 0, 0]]).entries()) {
      if (uvs)
        primitive.setAttribute(
          `TEXCOORD_${set}`,
          this.accessor('VEC2', transformed(gather(uvs, 2, sources), transform)),
        );
    }
    if (colors)
      primitive.setAttribute(
        'COLOR_0',
        this.accessor('VEC4', linearColors(gather(colors, 4, sources))).setNormalized(true),
      );
    return primitive;
  }

  private accessor(
    type: 'SCALAR' | 'VEC2' | 'VEC3' | 'VEC4',
    values: Float32Array | Uint16Array | Uint32Array,
  ): Accessor {
    return this.document
      .createAccessor('', this.buffer)
      .setType(type)
      .setArray(values as TypedArray);
  }
}

/** Y-up, with a node for each object and group, and the textures inside. */
async function encode(stored: Model, context: WriteContext): Promise<Uint8Array> {
  const images = await ModelImages.load(stored, context);
  const model = withNormals(stored);
  const builder = new GlbBuilder(model);
  const { document } = builder;
  const materials = new GlbMaterials(document, images);
  const scene = document.createScene();
  document.getRoot().setDefaultScene(scene);
  const parts = model.parts.filter(({ count }) => count > 0);
  let done = 0;
  for (const members of groupParts(parts, ({ object, group }) => JSON.stringify([object, group]))) {
    const own = members.map((index) => parts[index]);
    const name = [...new Set([own[0].object, own[0].group])].filter(Boolean).join('/');
    const mesh = document.createMesh(name);
    for (const alike of groupParts(own, ({ primitive, material }) => primitive + material)) {
      const material = await materials.get(appearanceAt(images.appearances, own[alike[0]].material));
      mesh.addPrimitive(
        builder.primitive(
          alike.map((index) => own[index]),
          material,
        ),
      );
      if (done++ % PARTS_PER_CHECKPOINT === 0) await checkpoint(context.task, done / parts.length);
    }
    scene.addChild(
      document
        .createNode(name)
        .setMesh(mesh)
        .setTranslation(toYUp([...model.origin] as Vec3, model.upAxis)),
    );
  }
  const leftOut = SLOTS_LEFT_OUT.filter((slot) => images.appearances.some(({ maps }) => maps[slot]));
  if (leftOut.length > 0) {
    const message = `GLB has no place for ${leftOut.join(', ')} maps, so they are left out. An OBJ export keeps them.`;
    context.diagnostics.push({ severity: 'warning', message });
  }
  return new WebIO().writeBinary(document);
}

export const writer: FormatWriter<Model> = { encode };
