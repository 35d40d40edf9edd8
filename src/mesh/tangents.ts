import type { Model } from '../asset/model';
import { gather } from './arrays';
import { WASM_BASE64 } from './generated/meshoptTangentsWasm';
import { meshoptModule } from './meshopt';
import { normaliseTangents, selectVertices, splitByCorner } from './vertices';

/** meshoptimizer's option for the weights of MikkTSpace, which normal maps are baked with. */
const COMPATIBLE = 1;

const withGenerator = meshoptModule(() => WASM_BASE64);

/** MikkTSpace tangents for a model that has normals and UVs but no tangents. A vertex on a mirror seam gets a copy. */
export function withTangents(model: Model): Model {
  const { positions, normals, uvs, triangles } = model;
  if (model.tangents || !normals || !uvs || triangles.length === 0) return model;
  const vertexCount = positions.length / 3;
  const { split, tangents } = withGenerator((meshopt) => {
    const result = meshopt.reserve(triangles.length * 16);
    const [corners, position, normal, uv] = [triangles, positions, normals, uvs].map((values) => meshopt.put(values));
    meshopt.exports.meshopt_generateTangents(
      result,
      corners,
      triangles.length,
      position,
      vertexCount,
      12,
      normal,
      12,
      uv,
      8,
      COMPATIBLE,
    );
    const bits = new Int32Array(meshopt.memory, result, triangles.length * 4);
    const split = splitByCorner(triangles, vertexCount, bits, 4);
    return { split, tangents: gather(new Float32Array(meshopt.memory, result, bits.length), 4, split.firstCorners) };
  });
  // Our v runs down the texture, and a normal map's green points up it.
  for (let at = 3; at < tangents.length; at += 4) tangents[at] = -tangents[at];
  normaliseTangents(tangents);
  return {
    ...(split.sources.length > vertexCount ? selectVertices(model, split.sources) : model),
    triangles: split.corners,
    tangents,
  };
}
