import { dirname } from 'pathe';
import { countOf, formatNumber } from '../../asset/description';
import { AssetError } from '../../asset/diagnostics';
import type { EncodeContext, FormatWriter } from '../../asset/format';
import type { Material, Model } from '../../asset/model';
import { dataView } from '../../io/byteSource';
import { routeTo } from '../../io/paths';
import { longestSide } from '../../mesh/bounds';
import { motionLeftOut } from '../faults';
import {
  alignedForChunk,
  CHUNK_HEADER_BYTES,
  CHUNK_NAMES,
  HEADER_BYTES,
  headerFor,
  MAX_NARROW_VERTICES,
} from './layout';
import { encodePartChunk, type PartChunk } from './partChunk';
import { encodeShadingChunk } from './shadingChunk';

/** float32 steps longer than this share of the model's size show in its shape. */
const VISIBLE_STEP = 1e-4;
const FLOAT32_STEP = 2 ** -23;

function lossesOf({ lines, points, origin, bounds }: Model): string[] {
  const left = [
    lines.length && countOf(lines.length / 2, 'line segment'),
    points.length && countOf(points.length, 'point'),
  ].filter(Boolean);
  const losses = left.length > 0 ? [`A .hmesh holds only triangles, so this leaves out ${left.join(' and ')}.`] : [];
  const step = Math.max(...origin.map(Math.abs)) * FLOAT32_STEP;
  if (!bounds || step <= longestSide(bounds) * VISIBLE_STEP) return losses;
  const rounding = `its cooked positions are rounded by up to ${formatNumber(step / 2, 2)}`;
  return [...losses, `The model lies so far out that ${rounding}. Move it to the origin.`];
}

/** Both paths are kept, so that the bytes do not depend on whether a texture has been cooked yet. */
function texturePaths(materials: Material[], context: EncodeContext): PartChunk['textures'] {
  const folder = dirname(context.path);
  const maps = materials.flatMap((material) => Object.values(material.maps));
  return new Map(
    maps.map((map) => {
      const cooked = map.path === null ? undefined : context.cookedPathOf?.(map.path);
      const source = map.path === null ? map.name.replaceAll('\\', '/') : routeTo(folder, map.path);
      return [map, { cooked: cooked === undefined ? '' : routeTo(folder, cooked), source }];
    }),
  );
}

function chunksOf(
  { uvs, colors, tangents, parts: all, materials }: Model,
  context: EncodeContext,
): [string, Uint8Array][] {
  const parts = all.filter(({ primitive }) => primitive === 'triangles');
  const isNamed =
    materials.length > 0 || parts.some(({ object, group, missingMaterial }) => object || group || missingMaterial);
  const payloads = {
    uvs,
    colors,
    tangents,
    parts: isNamed ? encodePartChunk({ parts, materials, textures: texturePaths(materials, context) }) : undefined,
    shading: encodeShadingChunk(materials),
  };
  return Object.entries(payloads).flatMap(([key, values]): [string, Uint8Array][] =>
    values
      ? [
          [
            CHUNK_NAMES[key as keyof typeof payloads],
            new Uint8Array(values.buffer, values.byteOffset, values.byteLength),
          ],
        ]
      : [],
  );
}

function interleave({ positions, normals, origin: [x, y, z] }: Model, target: Float32Array): void {
  for (let from = 0, to = 0; from < positions.length; from += 3, to += 6) {
    target[to] = positions[from] + x;
    target[to + 1] = positions[from + 1] + y;
    target[to + 2] = positions[from + 2] + z;
    if (normals) {
      target[to + 3] = normals[from];
      target[to + 4] = normals[from + 1];
      target[to + 5] = normals[from + 2];
    }
    // A vertex of no triangle still gets a unit normal, so that a runtime can normalise them all.
    if (target[to + 3] === 0 && target[to + 4] === 0 && target[to + 5] === 0) target[to + 4] = 1;
  }
}

/** The model's triangles as they are. Lines and points have no place in the format. */
function encodeBytes(model: Model, context: EncodeContext): Uint8Array {
  if (model.triangles.length + model.lines.length === 0)
    throw new AssetError(
      'The file has positions but no faces: it is cut short, or a point cloud, which .hmesh cannot hold.',
    );
  for (const message of lossesOf(model)) context.diagnostics.push({ severity: 'warning', message });
  context.diagnostics.push(...motionLeftOut(model, 'A .hmesh'));
  const vertexCount = model.positions.length / 3;
  const magic = vertexCount > MAX_NARROW_VERTICES ? 'MEX2' : 'MEX1';
  const { triangleCount, trianglesOffset, trianglesEnd } = headerFor(magic, vertexCount, model.triangles.length / 3);
  const chunks = chunksOf(model, context);
  const endWith = (end: number, payload: Uint8Array): number =>
    alignedForChunk(end) + CHUNK_HEADER_BYTES + payload.length;
  const bytes = new Uint8Array(chunks.reduce((end, [, payload]) => endWith(end, payload), trianglesEnd));
  const view = dataView(bytes);

  bytes.set(Buffer.from(magic));
  view.setUint32(4, vertexCount, true);
  view.setUint32(8, triangleCount, true);
  interleave(model, new Float32Array(bytes.buffer, HEADER_BYTES, vertexCount * 6));
  new (magic === 'MEX1' ? Uint16Array : Uint32Array)(bytes.buffer, trianglesOffset, triangleCount * 3).set(
    model.triangles,
  );
  let end = trianglesEnd;
  for (const [name, payload] of chunks) {
    const offset = alignedForChunk(end);
    bytes.set(Buffer.from(name), offset);
    view.setUint32(offset + 4, payload.length, true);
    bytes.set(payload, offset + CHUNK_HEADER_BYTES);
    end = endWith(end, payload);
  }
  return bytes;
}

export const writer: FormatWriter<Model> = { encodeBytes };
