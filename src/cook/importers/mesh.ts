import { prepareForRuntime } from '../../mesh/prepare';
import { BuiltInImporter } from './builtIn';

export const meshImporter = new BuiltInImporter({
  id: 'helio.mesh',
  version: 5,
  kind: 'mesh',
  options: ['creaseAngle'],

  transform(source, { options: { creaseAngle } }) {
    const asset = prepareForRuntime(source, { creaseAngle: creaseAngle ?? undefined });
    const counts = { vertexCount: asset.positions.length / 3, triangleCount: asset.triangles.length / 3 };
    return { asset, meta: { format: 'interleaved', ...counts } };
  },
});
