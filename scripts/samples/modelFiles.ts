// The sample shapes as OBJ, and as HoMM5 geometry with its documents.
import { Box3, type BufferGeometry, Vector3 } from 'three';
import { formatNumber } from '../../src/asset/description';
import { listDraft, newFileDraft, RecordDraft, u32Draft } from '../../src/homm5/container/writer';
import { arrayDraft } from './arrayDraft';
import { type Piece, PLAIN_COLORS } from './shapes';

const rows = (geometry: BufferGeometry, name: string): number[][] => {
  const { count, itemSize, array } = geometry.attributes[name];
  return Array.from({ length: count }, (_, vertex) => [...array.subarray(vertex * itemSize, (vertex + 1) * itemSize)]);
};

const indicesOf = (geometry: BufferGeometry): number[] => [...(geometry.index?.array ?? [])];

export function objText(library: string, pieces: Piece[]): string {
  const lines = [`mtllib ${library}`];
  let base = 1;
  for (const { name, material, geometry } of pieces) {
    lines.push('', `o ${name}`);
    for (const [keyword, attribute] of [['v', 'position'], ['vt', 'uv'], ['vn', 'normal']]) {
      lines.push(...rows(geometry, attribute).map((row) => [keyword, ...row.map((value) => Number(value.toFixed(4)))].join(' ')));
    }
    lines.push(`usemtl ${material}`);
    const corners = indicesOf(geometry).map((index) => Array(3).fill(base + index).join('/'));
    const positions = rows(geometry, 'position').map((row) => row.map((value) => Number(value.toFixed(4))).join());
    for (let at = 0; at < corners.length; at += 3) {
      const isDegenerate = new Set(indicesOf(geometry).slice(at, at + 3).map((index) => positions[index])).size < 3;
      if (!isDegenerate) lines.push(`f ${corners.slice(at, at + 3).join(' ')}`);
    }
    base += geometry.attributes.position.count;
  }
  return `${lines.join('\n')}\n`;
}

export function mtlText(pieces: Piece[]): string {
  const materials = [...new Set(pieces.map(({ material }) => material))].map((name) => {
    if (name !== 'iron' && name !== 'lamp') return `newmtl ${name}\nKd 1 1 1\nKs 0.1 0.1 0.1\nNs 16\nmap_Kd textures/${name}.png\n`;
    const color = PLAIN_COLORS[name].map((value) => formatNumber(value / 255, 2)).join(' ');
    return `newmtl ${name}\nKd ${color}\n${name === 'lamp' ? 'Ke 0.8 0.62 0.25' : 'Ks 0.4 0.4 0.4\nNs 60'}\n`;
  });
  return materials.join('\n');
}

const zUp = (geometry: BufferGeometry): BufferGeometry => geometry.clone().rotateX(Math.PI / 2);

function skinDraft(geometry: BufferGeometry): RecordDraft {
  const [weights, bones] = geometry.attributes.skinWeight ? [rows(geometry, 'skinWeight'), rows(geometry, 'skinIndex')] : [[], []];
  const entries = weights.flatMap((own, at) => [...new Uint8Array(Float32Array.from(own).buffer), ...own.map((weight) => weight * 255), ...bones[at]]);
  return arrayDraft(4, weights.length, Uint8Array.from(entries));
}

function groupDraft(geometry: BufferGeometry): RecordDraft[] {
  const positions = rows(geometry, 'position');
  const [uvs, normals, indices] = [rows(geometry, 'uv'), rows(geometry, 'normal'), indicesOf(geometry)];
  const vertices = new Uint8Array(positions.length * 20);
  positions.forEach((_, vertex) => {
    vertices.set(new Uint8Array(Int16Array.of(uvs[vertex][0] * 2048, (1 - uvs[vertex][1]) * 2048).buffer), vertex * 20);
    const packed = normals[vertex].toReversed().map((value) => Math.round(128 + value * 127));
    vertices.set([...packed, 0, 128, 128, 128, 0, 128, 128, 128, 0], vertex * 20 + 8);
  });
  const identity = Uint16Array.from(positions.keys());
  return [
    arrayDraft(2, positions.length, Float32Array.from(positions.flat())),
    arrayDraft(3, positions.length, vertices),
    skinDraft(geometry),
    arrayDraft(5, positions.length, identity),
    arrayDraft(6, positions.length, identity),
    arrayDraft(7, indices.length / 3, Uint16Array.from(indices)),
    listDraft(8, []),
    u32Draft(9, indices.length / 3),
    new RecordDraft(10, Float32Array.of(1)),
    new RecordDraft(11, Uint8Array.of(0)),
    new RecordDraft(12, Int32Array.of(-1)),
  ];
}

/** One mesh of one group for each piece. */
export function geometryBytes(pieces: Pick<Piece, 'geometry'>[]): Uint8Array {
  const meshes = pieces.map(({ geometry }) => listDraft(1, [groupDraft(zUp(geometry))]).children);
  return newFileDraft([listDraft(2, meshes), new RecordDraft(3, Uint8Array.of(1))]).serialise();
}

export function geometryBox(pieces: Piece[]): { size: Vector3; center: Vector3 } {
  const box = new Box3().setFromPoints(pieces.flatMap(({ geometry }) => rows(zUp(geometry), 'position').map((row) => new Vector3(...row))));
  return { size: box.getSize(new Vector3()), center: box.getCenter(new Vector3()) };
}
