import { AssetError, type Diagnostic } from '../../asset/diagnostics';
import type { FormatReader } from '../../asset/format';
import type { Model } from '../../asset/model';
import { decodeText } from '../../io/text';
import { sequence } from '../../mesh/arrays';
import { boundsOf, originFor, relativePositions } from '../../mesh/bounds';
import { faceNormals } from '../../mesh/faces';
import { Sections, sectionTree } from '../sections';
import { hasBinarySize, readBinary } from './binary';
import { type Facets, readText } from './text';

const BATCH_FACETS = 1024;

/** Many binary files start with "solid" too, so the size decides. One that is cut short still has zero bytes. */
function isText(bytes: Uint8Array): boolean {
  const head = decodeText(bytes.subarray(0, 512));
  return !hasBinarySize(bytes) && !head.includes('\0');
}

/** Facets are flat. Their stored normals are often zero or wrong, so their winding decides. */
function flatNormals(positions: Float32Array): Float32Array {
  const normals = new Float32Array(positions.length);
  const corners = sequence(BATCH_FACETS * 3);
  // A batch at a time, while its positions are in the processor's cache.
  for (let start = 0; start < positions.length; start += BATCH_FACETS * 9) {
    const batch = positions.subarray(start, start + BATCH_FACETS * 9);
    const faces = faceNormals(batch, corners.subarray(0, batch.length / 3));
    for (let face = 0, at = start; face < faces.length; face += 3, at += 9) {
      const x = faces[face];
      const z = faces[face + 2];
      normals[at] = normals[at + 3] = normals[at + 6] = x;
      normals[at + 1] = normals[at + 4] = normals[at + 7] = faces[face + 1] || (x || z ? 0 : 1);
      normals[at + 2] = normals[at + 5] = normals[at + 8] = z;
    }
  }
  return normals;
}

function parse(bytes: Uint8Array, sections: Sections, diagnostics: Diagnostic[] = []): Model {
  const read: (...values: Parameters<typeof readBinary>) => Facets = isText(bytes) ? readText : readBinary;
  const { coordinates, colors, solids } = read(bytes, sections, diagnostics);
  const bounds = boundsOf(coordinates);
  if (!bounds) throw new AssetError('The file has no triangles. Was anything selected when it was exported?');
  const origin = originFor(bounds);
  const positions =
    coordinates instanceof Float32Array && !origin.some(Boolean) ? coordinates : relativePositions(coordinates, origin);
  const triangles = sequence(positions.length / 3);
  return {
    kind: 'mesh',
    upAxis: 'y',
    positions,
    origin,
    normals: flatNormals(positions),
    colors,
    triangles,
    lines: new Uint32Array(0),
    points: new Uint32Array(0),
    parts: solids
      .filter(({ count }) => count > 0)
      .map((solid) => ({ ...solid, group: '', material: -1, primitive: 'triangles' })),
    materials: [],
    bounds,
    facts: [{ label: 'Encoding', value: read === readText ? 'text' : 'binary' }],
  };
}

export const reader: FormatReader = {
  decodeBytes: (bytes, { diagnostics }) => parse(bytes, new Sections(), diagnostics),
  records: ({ source }) => sectionTree('STL', source, parse),
};
