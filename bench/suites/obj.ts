import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'pathe';
import { formatBytes, formatCount } from '../../src/asset/description';
import { expectKind } from '../../src/catalog/open';
import { openPath } from '../../test/support/assets';
import { cacheMisses } from '../../test/support/models';
import { groupsObj } from '../inputs/meshes';
import { largeObj, type ObjStyle, toriObj } from '../inputs/obj';
import { helioPeak } from '../memory';
import { bestOf, bestOfBoth, nativePeer, objLoaderMs, type Row, runHelio, runProgram } from '../suite';

/** Enough that the start of the process does not decide the rate. */
const SHAPE_TRIANGLES = 1_200_000;

const SHAPES: Record<string, ObjStyle> = {
  quads: { quads: true },
  'relative indices': { relative: true },
  exponents: { number: (value) => value.toExponential(6) },
  CRLF: { lineEnd: '\r\n' },
  'long mantissas': { number: (value) => value.toFixed(17) },
  '12,000 groups and 5,000 materials': { facesPerGroup: 100 },
};

const timeInfo = (path: string, runs = 3) => bestOf(runs, () => runHelio('info', path));
const rateOf = (path: string, milliseconds: number) => statSync(path).size / 1000 / milliseconds;

/** Undefined without GNU time, or without the program. */
function peakMegabytes(...command: string[]): number | undefined {
  const { status, stderr } = spawnSync('time', ['-f', '%M', ...command], { encoding: 'utf8' });
  return status === 0 ? (Number(stderr.trim().split('\n').at(-1)) * 1024) / 1e6 : undefined;
}

async function missesOf(path: string): Promise<number> {
  const { triangles, positions } = expectKind(await openPath(path), 'mesh');
  return cacheMisses(triangles, positions.length / 3);
}

async function* cookRows(source: string, input: string, out: string): AsyncGenerator<Row> {
  const packed = join(out, 'packed.glb');
  const ours = ['cook', source, '--out', join(out, 'cooked')];
  const fresh = <Result>(work: () => Result): Result => (rmSync(ours[3], { recursive: true, force: true }), work());
  const theirs = ['-noq', '-i', source, '-o', packed];
  const hasPeer = spawnSync('gltfpack', theirs).status === 0;
  const [value, time] = await bestOfBoth(
    3,
    () => fresh(() => runHelio(...ours)),
    () => hasPeer && runProgram('gltfpack', theirs),
  );
  const name = 'gltfpack -noq';
  yield {
    work: '`helio cook`, whole process',
    input,
    value,
    unit: 'ms',
    peer: { name, value: hasPeer ? time : undefined },
    target: { minRatio: 1.5 },
  };
  const memory = { name, value: peakMegabytes('gltfpack', ...theirs) };
  yield {
    work: '`helio cook`, peak memory',
    input,
    value: fresh(() => helioPeak(...ours)),
    unit: 'MB',
    peer: memory,
    target: { minRatio: 1 / 1.3 },
  };
  const misses = await missesOf(join(ours[3], basename(source).replace('.obj', '.hmesh')));
  if (hasPeer)
    console.error(
      `Vertex cache misses: ${formatCount(misses)}, and ${formatCount(await missesOf(packed))} by ${name}.`,
    );
}

export async function* run(): AsyncGenerator<Row> {
  const work = '`helio info`, whole process';
  const tinyobj = nativePeer('tinyobj');
  const native = async (path: string, runs: number) => ({
    name: 'tinyobjloader',
    value: tinyobj === undefined ? undefined : await bestOf(runs, () => runProgram(tinyobj, [path])),
  });
  const large = await largeObj();
  const medium = await toriObj('medium', 300_000);
  const label = (triangles: number, path: string) =>
    `OBJ, ${formatCount(triangles)} triangles, ${formatBytes(statSync(path).size)}`;
  const inputOfMedium = label(300_000, medium);
  yield { work, input: inputOfMedium, value: await timeInfo(medium), unit: 'ms', peer: await native(medium, 3) };

  const input = label(3_000_000, large);
  const value = await timeInfo(large);
  yield { work, input, value, unit: 'ms', peer: await native(large, 2), target: { minRatio: 3 } };
  const three = await bestOf(1, () => objLoaderMs(large));
  yield {
    work,
    input,
    value,
    unit: 'ms',
    peer: { name: 'three.js OBJLoader, whole process', value: three },
    target: { minRatio: 10 },
  };
  yield { work: '`helio info`, peak memory', input, value: helioPeak('info', large), unit: 'MB', target: { max: 450 } };

  const peer = { name: 'the large OBJ', value: rateOf(large, value) };
  for (const [shape, style] of Object.entries(SHAPES)) {
    const path = await toriObj(shape.replace(/\W+/g, '-'), SHAPE_TRIANGLES, style);
    yield {
      work,
      input: `OBJ with ${shape}`,
      value: rateOf(path, await timeInfo(path, 2)),
      unit: 'MB/s',
      peer,
      target: { minRatio: 0.5 },
    };
  }

  const out = mkdtempSync(join(tmpdir(), 'helio-bench-'));
  try {
    yield* cookRows(large, input, out);
    const peak = helioPeak('export', await groupsObj(100_000), join(out, 'groups.glb'));
    yield {
      work: '`helio export` as GLB, peak memory',
      input: 'OBJ, 100,000 groups',
      value: peak,
      unit: 'MB',
      target: { max: 500 },
    };
  } finally {
    rmSync(out, { recursive: true });
  }
}
