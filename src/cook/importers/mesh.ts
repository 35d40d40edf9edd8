import { dirname, isAbsolute, join, relative } from 'pathe';
import { countOf, formatNumber } from '../../asset/description';
import { AssetError, type Diagnostic } from '../../asset/diagnostics';
import type { Material, Model } from '../../asset/model';
import type { PartChunk } from '../../formats/hmesh/partChunk';
import { writeHmesh } from '../../formats/hmesh/writer';
import { assembleModel } from '../../formats/obj/assemble';
import { type FileRequest, type FoundFile, loadMaterials } from '../../formats/obj/materials';
import { parseBytes } from '../../formats/obj/stream';
import { longestSide } from '../../mesh/bounds';
import { NO_CREASES, withNormals } from '../../mesh/normals';
import { orderForVertexCache } from '../../mesh/vertexCache';
import type { ImportContext, Importer } from '../importer';

/** float32 steps longer than this share of the model's size show in its shape. */
const VISIBLE_STEP = 1e-4;
const FLOAT32_STEP = 2 ** -23;

function answer(context: ImportContext, { folder, name, isLibrary }: FileRequest): FoundFile | undefined {
  const written = isAbsolute(name) ? name : join(folder, name);
  const path = context.findDependency ? context.findDependency(folder, name) : written;
  if (path === undefined) return undefined;
  // Without a way to look for an image, its name is taken at its word.
  if (!isLibrary) return { path };
  const bytes = context.readDependency?.(path);
  return bytes && { path, bytes };
}

/** A viewer draws what it can of a damaged model, but a game must not ship it. */
function readWhole(source: Uint8Array, path: string, context: ImportContext, diagnostics: Diagnostic[]): Model {
  const contents = parseBytes(source);
  const search = loadMaterials(contents, path, diagnostics);
  let step = search.next();
  while (!step.done) step = search.next(answer(context, step.value));
  const hasElements = contents.triangles.length + contents.lines.length + contents.points.length > 0;
  const model = assembleModel(contents, step.value, diagnostics);
  const fault = diagnostics.find(({ severity }) => severity === 'error');
  if (fault) throw new AssetError(fault.message, { line: fault.line });
  if (hasElements) return model;
  throw new AssetError(
    'The file has positions but no faces: it is cut short, or a point cloud, which .hmesh cannot hold.',
  );
}

function lossesOf({ lines, points, origin, bounds }: Model): string[] {
  const losses: string[] = [];
  const left = [countOf(lines.length / 2, 'line segment'), countOf(points.length, 'point')].filter(
    (text) => !text.startsWith('0'),
  );
  if (left.length > 0) losses.push(`A .hmesh holds only triangles, so this leaves out ${left.join(' and ')}.`);
  const step = Math.max(...origin.map(Math.abs)) * FLOAT32_STEP;
  if (bounds && step > longestSide(bounds) * VISIBLE_STEP) {
    losses.push(
      `The model lies so far out that its cooked positions are rounded by up to ${formatNumber(step / 2, 2)}. Move it to the origin.`,
    );
  }
  return losses;
}

/** Both paths are kept, so that the bytes do not depend on whether a texture has been cooked yet. */
function texturePaths(materials: Material[], folder: string, context: ImportContext): PartChunk['textures'] {
  const maps = materials.flatMap((material) => Object.values(material.maps));
  return new Map(
    maps.map((map) => {
      const cooked = map.path === null ? undefined : context.cookedPathOf?.(map.path);
      const source = map.path === null ? map.name.replaceAll('\\', '/') : relative(folder, map.path);
      return [map, { cooked: cooked === undefined ? '' : relative(folder, cooked), source }];
    }),
  );
}

export const meshImporter: Importer = {
  id: 'helio.mesh',
  version: 4,
  extensions: ['.obj'],
  runtimeExt: '.hmesh',
  options: ['creaseAngle'],

  import(source, path, context) {
    const diagnostics: Diagnostic[] = [];
    const read = readWhole(source, path, context, diagnostics);
    diagnostics.push(...lossesOf(read).map((message): Diagnostic => ({ severity: 'warning', message })));
    // With some normals of its own, the rest are made as the viewer makes them.
    const model = withNormals(read, { creaseAngle: context.creaseAngle ?? (read.normals ? undefined : NO_CREASES) });
    const vertexCount = model.positions.length / 3;
    const ranges = model.parts.filter(({ primitive }) => primitive === 'triangles');
    const triangles = orderForVertexCache(model.triangles, vertexCount, ranges);
    const textures = texturePaths(model.materials, dirname(context.outputPath ?? path), context);
    const payload = writeHmesh({ ...model, triangles }, textures);
    return {
      importerId: meshImporter.id,
      importerVersion: meshImporter.version,
      runtimeExt: '.hmesh',
      payload,
      meta: {
        kind: 'mesh',
        format: 'interleaved',
        width: 0,
        height: 0,
        mipCount: 0,
        vertexCount,
        triangleCount: triangles.length / 3,
        sourceBytes: source.length,
        payloadBytes: payload.length,
      },
      diagnostics,
    };
  },
};
