// Real files only, so it needs the corpus: see test/support/corpus.ts.
import { readdirSync, readFileSync } from 'node:fs';
import { deflateSync, inflateSync } from 'node:zlib';
import { join } from 'pathe';
import { parseGeometry } from '../../src/homm5/geometry/parse';
import { toModel } from '../../src/homm5/geometry/toModel';
import { decompressed, readContainer } from '../../src/homm5/granny/container';
import { bestOf, bestOfBoth, type Suite } from '../suite';

const OODLE1 = 2;

export const run: Suite = async function* () {
  const corpus = process.env.HELIO_CORPUS;
  if (!corpus) return console.error('Skipped: HELIO_CORPUS is not set.');
  const filesIn = (name: string) => {
    const folder = join(corpus, 'homm5/data/bin', name);
    return readdirSync(folder).map((file) => new Uint8Array(readFileSync(join(folder, file))));
  };

  const containers = ['Skeletons', 'animations']
    .flatMap(filesIn)
    .map(readContainer)
    .filter(({ sections }) => sections.some(({ compression, size }) => compression === OODLE1 && size > 0));
  const deflated = containers
    .map(decompressed)
    .flatMap(({ bytes, sections }) =>
      sections.flatMap(({ offset, size }) => (size > 0 ? [deflateSync(bytes.subarray(offset, offset + size))] : [])),
    );
  const [ours, zlib] = await bestOfBoth(
    12,
    () => containers.map(decompressed),
    () => deflated.map((bytes) => inflateSync(bytes)),
  );
  const input = `${containers.length} Granny files`;
  yield {
    work: 'Decompress Oodle1',
    input,
    value: ours,
    unit: 'ms',
    peer: { name: 'zlib inflating the same bytes, as a scale', value: zlib },
    target: { max: 55 },
  };

  const geometries = filesIn('Geometries');
  const value = await bestOf(12, () => geometries.map((bytes) => toModel(parseGeometry(bytes), '', [])));
  yield {
    work: 'Decode HoMM5 geometry to a model',
    input: `${geometries.length} geometry files`,
    value,
    unit: 'ms',
    target: { max: 7 },
  };
};
