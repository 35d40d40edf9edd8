// One model in every mesh format, made from the generated OBJ.
import { writeFileSync } from 'node:fs';
import type { Model } from '../../src/asset/model';
import { expectKind } from '../../src/catalog/open';
import { openPath } from '../../test/support/assets';
import { cached, runHelio } from '../suite';
import { toriObj } from './obj';

export const MESH_TRIANGLES = 1_200_000;
export const CLOUD_POINTS = 5_000_000;

const source = () => toriObj('meshes', MESH_TRIANGLES);
const model = async (): Promise<Model> => expectKind(await openPath(await source()), 'mesh');

function plyHeader(format: string, vertexCount: number, more: string): Buffer {
  const xyz = [...'xyz'].map((axis) => `property float ${axis}\n`).join('');
  return Buffer.from(`ply\nformat ${format} 1.0\nelement vertex ${vertexCount}\n${xyz}${more}end_header\n`);
}

const plyFaces = (count: number) => `element face ${count}\nproperty list uchar int vertex_indices\n`;

export function binaryPlyFile(): Promise<string> {
  return cached('tori-binary.ply', async (path) => {
    const { positions, triangles } = await model();
    const faces = Buffer.alloc((triangles.length / 3) * 13, 3);
    triangles.forEach((vertex, corner) => faces.writeUInt32LE(vertex, corner * 4 + Math.floor(corner / 3) + 1));
    const header = plyHeader('binary_little_endian', positions.length / 3, plyFaces(triangles.length / 3));
    writeFileSync(path, Buffer.concat([header, Buffer.from(positions.buffer), faces]));
  });
}

export function textPlyFile(): Promise<string> {
  return cached('tori-text.ply', async (path) => {
    const { positions, triangles } = await model();
    const end = (at: number) => (at % 3 === 2 ? '\n' : ' ');
    const vertices = Array.from(positions, (value, at) => value.toFixed(6) + end(at));
    const faces = Array.from(triangles, (vertex, at) => (at % 3 === 0 ? '3 ' : '') + vertex + end(at));
    writeFileSync(
      path,
      plyHeader('ascii', positions.length / 3, plyFaces(triangles.length / 3)) + vertices.join('') + faces.join(''),
    );
  });
}

/** A coloured spiral, as a scanner would store it. */
export function cloudPlyFile(): Promise<string> {
  return cached('cloud.ply', (path) => {
    const rows = Buffer.alloc(CLOUD_POINTS * 15);
    for (let point = 0; point < CLOUD_POINTS; point++) {
      const place = [Math.cos(point / 999), point / CLOUD_POINTS, Math.sin(point / 999)];
      place.forEach((value, axis) => rows.writeFloatLE(value, point * 15 + axis * 4));
      place.forEach((value, axis) => rows.writeUInt8(Math.round(127 + value * 127), point * 15 + 12 + axis));
    }
    const colors = ['red', 'green', 'blue'].map((name) => `property uchar ${name}\n`).join('');
    writeFileSync(path, Buffer.concat([plyHeader('binary_little_endian', CLOUD_POINTS, colors), rows]));
  });
}

export function stlFile(): Promise<string> {
  return cached('tori.stl', async (path) => {
    const { positions, triangles } = await model();
    const bytes = Buffer.alloc(84 + (triangles.length / 3) * 50);
    bytes.writeUInt32LE(triangles.length / 3, 80);
    triangles.forEach((vertex, corner) => {
      const at = 96 + Math.floor(corner / 3) * 50 + (corner % 3) * 12;
      for (let axis = 0; axis < 3; axis++) bytes.writeFloatLE(positions[vertex * 3 + axis], at + axis * 4);
    });
    writeFileSync(path, bytes);
  });
}

export function glbFile(): Promise<string> {
  return cached('tori.glb', async (path) => runHelio('export', await source(), path));
}

/** A triangle in each. */
export function groupsObj(count: number): Promise<string> {
  return cached(`groups-${count}.obj`, (path) => {
    const group = (index: number) => `g part${index}\nv ${index} 0 0\nv ${index} 1 0\nv ${index} 0 1\nf -3 -2 -1\n`;
    writeFileSync(path, Array.from({ length: count }, (_, index) => group(index)).join(''));
  });
}
