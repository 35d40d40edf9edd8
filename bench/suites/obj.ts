import { readFileSync, statSync } from 'node:fs';
import { formatBytes, formatCount } from '../../src/asset/description';
import { meshImporter } from '../../src/cook/importers/mesh';
import { coneObj, largeObj, type ObjStyle, toriObj } from '../inputs/obj';
import { LARGE_PICTURE, plainPpm, pictureFile } from '../inputs/netpbm';
import { bestOf, CLI, nativePeer, objLoaderMs, type Row, runHelio, runProgram } from '../suite';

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

function peakMegabytes(path: string): number {
  const script = `process.on('exit', () => console.log(process.resourceUsage().maxRSS)); require(process.argv[1]);`;
  // Commander reads argv differently when it sees -e in execArgv.
  const output = runProgram(process.execPath, ['-e', `process.execArgv = []; ${script}`, CLI, 'info', path]);
  return (Number(output.trim().split('\n').at(-1)) * 1024) / 1e6;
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
  for (const [triangles, path] of [
    [3200, await toriObj('small', 3200)],
    [300_000, medium],
  ] as const) {
    yield { work, input: label(triangles, path), value: await timeInfo(path), unit: 'ms', peer: await native(path, 3) };
  }

  const input = label(3_000_000, large);
  const value = await timeInfo(large);
  yield { work, input, value, unit: 'ms', peer: await native(large, 2), target: { minRatio: 2 } };
  let parseMs = 0;
  const three = await bestOf(1, () => (parseMs = objLoaderMs(large)));
  yield {
    work,
    input,
    value,
    unit: 'ms',
    peer: { name: 'three.js OBJLoader, whole process', value: three },
    target: { minRatio: 10 },
  };
  yield { work, input, value, unit: 'ms', peer: { name: 'the same, parse alone', value: parseMs } };
  yield { work: '`helio info`, peak memory', input, value: peakMegabytes(large), unit: 'MB', target: { max: 450 } };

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

  const p3 = await pictureFile('plain.ppm', LARGE_PICTURE, plainPpm);
  const p3Input = `P3, ${LARGE_PICTURE.join(' × ')}, ${formatBytes(statSync(p3).size)}`;
  yield {
    work,
    input: p3Input,
    value: rateOf(p3, await timeInfo(p3, 2)),
    unit: 'MB/s',
    peer,
    target: { minRatio: 0.5 },
  };

  yield {
    work,
    input: 'OBJ, one position with 500,000 normals',
    value: await timeInfo(await coneObj(500_000), 2),
    unit: 'ms',
    peer: { name: 'ten of a tenth the size', value: 10 * (await timeInfo(await coneObj(50_000), 2)) },
    target: { minRatio: 1 },
  };

  const plain = await toriObj('plain', 3_000_000, { plain: true });
  for (const [path, name] of [
    [medium, label(300_000, medium)],
    [large, input],
    [plain, `${label(3_000_000, plain)}, no normals`],
  ]) {
    const source = readFileSync(path);
    const cook = () => meshImporter.import(source, path, { target: 'desktop', compress: true });
    yield { work: 'Mesh importer', input: name, value: await bestOf(1, cook), unit: 'ms' };
  }
}
