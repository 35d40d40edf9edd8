import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { symlinkSync } from 'node:fs';
import fc from 'fast-check';
import { join } from 'pathe';
import { describe, expect, test } from 'vitest';
import { PEAK_KILOBYTES } from '../../bench/memory';
import { ROOT } from '../../scripts/project';
import { UNEXPECTED } from '../../src/asset/diagnostics';
import { exercise } from '../fuzz/exercise';
import { mutated } from '../fuzz/mutate';
import { seedsByFormat } from '../fuzz/seeds';
import { openPath } from '../support/assets';
import { tempFolder } from '../support/files';

const seeds = await seedsByFormat();

describe.each(Object.keys(seeds))('%s', (format) => {
  test('the undamaged files decode, and every truncation is explained', async () => {
    for (const seed of seeds[format]) {
      expect(await exercise(seed, seed.bytes)).toBeDefined();
      for (let length = 0; length < seed.bytes.length; length++)
        await exercise(seed, seed.bytes.slice(0, length), length % 16 === 0);
    }
  });

  test('mutated files are decoded or explained', async () => {
    for (const seed of seeds[format]) {
      const property = fc.asyncProperty(mutated(seed.bytes), async (bytes) => void (await exercise(seed, bytes)));
      await fc.assert(property, { numRuns: Math.ceil(200 / seeds[format].length) });
    }
  });
});

test('tiny files that declare gigabytes are refused without allocating them', () => {
  const bytes = (hex: string) => Buffer.from(hex.replaceAll(' ', ''), 'hex');
  const patched = (format: string, offset: number, hex: string) => {
    const copy = Buffer.from(seeds[format][0].bytes.subarray(0, 140));
    copy.set(bytes(hex), offset);
    return copy;
  };
  const files = {
    'past-limit.ppm': 'P6 60000 60000 255\n0123456789',
    'plain.ppm': 'P3 60000 60000 65535\n0 1 2',
    'float.pfm': 'PF 60000 60000 -1\n0123456789',
    'a.htex': patched('htex', 4, 'ffff ffff'),
    'within-limit.htex': patched('htex', 4, '0040 0040'),
    'a.dds': patched('dds', 12, '00400000 00400000'),
    'a.hmesh': patched('hmesh', 4, '00000040 00000040'),
    'GroundTerrain.bin': bytes('0408 04000000 01 ffffffff 01 f1ffffff 0208 ffffff7f 0308 ffffff7f'),
    'a.h5m': bytes('504b0506 0000 0000 ffff ffff f0ffffff 00000000 0000'),
    'a.png': bytes('89504e470d0a1a0a 0000000d 49484452 00004000 00004000 0806000000 00000000'),
    'a.tga': bytes('000002 0000000000 00000000 0040 0040 2000 00000000'),
    'a.jpg': bytes('ffd8 ffc0 000b 08 2000 4000 01 011100 ffd9'),
    'a.bmp': bytes(`424d 00000000 00000000 36000000 28000000 00400000 00400000 0100 2000 ${'00'.repeat(28)}`),
    'a.obj': 'f 49999999 999999999/999999999 1\n',
    'peak.cjs': `process.on('exit', () => console.error(${PEAK_KILOBYTES}))`,
  };
  const folder = tempFolder(files);
  const names = Object.keys(files).slice(0, -1);
  const node = ['--max-old-space-size=128', '--require', './peak.cjs'];
  const { status, stdout, stderr } = spawnSync(
    process.execPath,
    [...node, join(ROOT, 'dist/cli.js'), 'info', '--json', ...names],
    { cwd: folder, encoding: 'utf8', timeout: 30_000 },
  );
  expect(status).toBe(1);
  const reports = stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(reports.map(({ path, kind, diagnostics }) => [path, kind, diagnostics[0].severity])).toEqual(
    names.map((name) => [name, null, 'error']),
  );
  expect(stdout).not.toContain(UNEXPECTED);
  expect(Number(stderr) / 1024).toBeLessThan(200);
});

test.runIf(process.platform === 'linux').for([4, 12])('the command works in %i GB of address space', (gigabytes) => {
  const cwd = tempFolder({
    'a.obj': seeds.obj[0].bytes,
    'a.ppm': seeds.netpbm[0].bytes,
    'huge.ppm': 'P6 60000 60000 255\n',
  });
  const command = [process.execPath, join(ROOT, 'dist/cli.js'), 'info', '--json', 'a.obj', 'a.ppm', 'huge.ppm'];
  const { status, stdout } = spawnSync('sh', ['-c', `ulimit -v ${gigabytes << 20} && exec "$@"`, 'sh', ...command], {
    cwd,
    encoding: 'utf8',
  });
  expect([status, stdout.match(/"kind":[^,]+/g)]).toEqual([1, ['"kind":"mesh"', '"kind":"texture"', '"kind":null']]);
});

test.runIf(process.platform === 'linux')('a command that restarted itself ends with its first process', async () => {
  const command = [process.execPath, join(ROOT, 'dist/cli.js'), 'cook', '--watch', '.'];
  const cwd = tempFolder({ 'a.ppm': seeds.netpbm[0].bytes });
  const child = spawn('sh', ['-c', 'ulimit -v 8000000 && exec "$@" 2>&1', 'sh', ...command], { cwd });
  await once(child.stdout, 'data');
  child.kill();
  // The pipe closes only once the second process, which shares it, is gone too.
  await once(child.stdout.resume(), 'close');
  expect(child.stdout.readableEnded).toBe(true);
});

test.skipIf(process.platform === 'win32')(
  'a model that names a pipe, a circle of links or itself opens with warnings',
  async () => {
    const names = ['pipe.mtl', 'circle.mtl', 'a.obj'];
    const folder = tempFolder({ 'a.obj': `${names.map((name) => `mtllib ${name}\n`).join('')}v 0 0 0\np 1\n` });
    execFileSync('mkfifo', [join(folder, 'pipe.mtl')]);
    symlinkSync('circle.mtl', join(folder, 'circle.mtl'));
    const { asset, diagnostics } = await openPath(join(folder, 'a.obj'));
    expect(asset).toMatchObject({ kind: 'mesh', materials: [] });
    expect(diagnostics.slice(0, 2)).toMatchObject([1, 2].map((line) => ({ severity: 'warning', line })));
  },
);
