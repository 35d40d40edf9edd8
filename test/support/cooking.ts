import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join, relative } from 'pathe';

/** A square P6 of smooth colour. `noise` roughens it, which lowers its PSNR. */
export function ppm(seed = 0, side = 8, noise = 0) {
  const pixels = new Uint8ClampedArray(side * side * 3).map((_, at) => {
    const [x, y] = [Math.floor(at / 3) % side, Math.floor(at / 3 / side)];
    const grain = (Math.imul(at * at + seed, 0x9e3779b1) >>> 24) / 255;
    return ((seed * 37 * (1 + (at % 3))) % 128) + ((x + y) * 16) / side + grain * noise;
  });
  return new Uint8Array([...new TextEncoder().encode(`P6\n${side} ${side}\n255\n`), ...pixels]);
}

export const TETRAHEDRON = 'v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n';

export const texturedTriangle = (library: string) =>
  `mtllib ${library}\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 0 1\nusemtl skin\nf 1/1 2/2 3/3\n`;

/** A module whose importer reverses the bytes of a `.lut`. A source that says so makes it throw, exit or spin. */
export const lutImporter = (version = 1) => `
  exports.importer = {
    id: 'test.lut', version: ${version}, extensions: ['.lut'],
    import(source, path, context) {
      const text = new TextDecoder().decode(source);
      if (text === 'throw') throw new Error('no good');
      if (text === 'exit') process.exit(3);
      while (text === 'spin');
      const payload = new Uint8Array([...source, ...(context.readDependency('extra.txt') ?? [])]).reverse();
      const sizes = { width: 0, height: 0, mipCount: 0, vertexCount: 0, triangleCount: 0 };
      const meta = { kind: 'texture', format: 'lut', ...sizes, sourceBytes: source.length, payloadBytes: payload.length };
      return { importerId: 'test.lut', importerVersion: ${version}, runtimeExt: '.hlut', payload, meta };
    },
  };`;

export const filesIn = (folder: string) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => relative(folder, join(entry.parentPath, entry.name)))
    .sort();

export const contentsOf = (folder: string) =>
  Object.fromEntries(filesIn(folder).map((name) => [name, readFileSync(join(folder, name), 'latin1')]));

/** Differs once any file has been written, even with the same bytes. */
export const identitiesOf = (folder: string) =>
  filesIn(folder).map((name) => [name, statSync(join(folder, name)).ino, statSync(join(folder, name)).mtimeMs]);

export const metaOf = (folder: string, output: string) =>
  JSON.parse(readFileSync(join(folder, `${output}.meta`), 'utf8'));

/** A square PAM. `paint` gives each pixel's red, green, blue and perhaps alpha. */
export function pam(paint: (x: number, y: number) => number[], side = 32) {
  const header = `P7\nWIDTH ${side}\nHEIGHT ${side}\nDEPTH 4\nMAXVAL 255\nTUPLTYPE RGB_ALPHA\nENDHDR\n`;
  const pixels = Array.from({ length: side * side }, (_, at) =>
    [...paint(at % side, Math.floor(at / side)), 255].slice(0, 4),
  );
  return new Uint8Array([...new TextEncoder().encode(header), ...pixels.flat()]);
}
