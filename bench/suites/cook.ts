// Whole `helio cook` processes over many small assets. The speed of one large texture is in the texture suite.
import { cpSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'pathe';
import { formatCount } from '../../src/asset/description';
import { bestOf, cached, runHelio, runProgram, type Suite } from '../suite';

const PER_FOLDER = 100;

/** The least that a check by content must do, in the same runtime: hash each file of the folder. */
const HASH_ALL = `
  const { readdirSync, readFileSync } = require('node:fs');
  const { createHash } = require('node:crypto');
  const root = process.argv[1];
  for (const folder of readdirSync(root))
    for (const name of readdirSync(root + '/' + folder))
      if (!name.endsWith('.meta')) createHash('sha256').update(readFileSync(root + '/' + folder + '/' + name)).digest('hex');`;

function writeSources(root: string, count: number, side: number): void {
  const header = Buffer.from(`P6\n${side} ${side}\n255\n`);
  const pixels = new Uint8Array(side * side * 3).map((_, at) => (at % 3) * 40 + ((at / side) >> 2) + ((at * at) % 23));
  for (let index = 0; index < count; index++) {
    const folder = join(root, `set${Math.floor(index / PER_FOLDER)}`);
    mkdirSync(folder, { recursive: true });
    new DataView(pixels.buffer).setUint32(0, index);
    writeFileSync(join(folder, `${index}.ppm`), Buffer.concat([header, pixels]));
  }
}

export const run: Suite = async function* () {
  for (const [count, side] of [
    [500, 128],
    [5000, 128],
    [5000, 32],
  ]) {
    const input = `${formatCount(count)} textures of ${side} × ${side}`;
    const sources = await cached(`cook-${count}-${side}`, (path) => writeSources(path, count, side));
    const folder = `${sources}-cooked-${process.pid}`;
    try {
      cpSync(sources, folder, { recursive: true });
      yield {
        work: '`helio cook`, all new',
        input,
        value: await bestOf(1, () => runHelio('cook', folder)),
        unit: 'ms',
      };
      const hashing = await bestOf(3, () => runProgram(process.execPath, ['-e', HASH_ALL, folder]));
      yield {
        work: '`helio cook --check`, all up to date',
        input,
        value: await bestOf(3, () => runHelio('cook', folder, '--check')),
        unit: 'ms',
        peer: { name: 'SHA-256 of sources and outputs in Node', value: hashing },
        target: count === 5000 ? { minRatio: 0.5 } : undefined,
      };
    } finally {
      rmSync(folder, { recursive: true, force: true });
    }
  }
};
