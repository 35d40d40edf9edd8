import { mkdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'pathe';
import which from 'which';
import { openAsset } from '../../src/catalog/open';
import { jobs } from '../../src/homm5/xdbText/jobs';
import { encodeTexture } from '../../src/texture/encode';
import { textureOfImage } from '../../src/texture/rgba';
import { testContext } from '../../test/support/assets';
import { writeDds } from '../../src/formats/dds/writer';
import { ROOT } from '../../scripts/project';
import { helioPeak } from '../memory';
import { modFiles, writeFolder } from '../inputs/gameData';
import { photoLike } from '../inputs/photo';
import { bestOf, bestOfBoth, cached, type Row, runHelio, runProgram, type Suite } from '../suite';

async function* checking(): AsyncGenerator<Row> {
  const mod = await cached('mod-15000', (path) => writeFolder(path, modFiles(15_000, 18)));
  const parameters = ['check', mod, '--data', await cached('empty-game', (path) => mkdirSync(path))];
  const input = '15,000 documents in 18 roots';
  const saxes = () => runProgram(process.execPath, [join(ROOT, 'bench/peers/saxesFolder.mjs'), mod]);
  const [value, peer] = await bestOfBoth(3, () => runHelio(...parameters), saxes);
  yield {
    work: 'helio check, whole process',
    input,
    value,
    unit: 'ms',
    peer: { name: 'saxes, reading and parsing them', value: peer },
    target: { minRatio: 1 / 3 },
  };
  yield { work: 'helio check, peak memory', input, value: helioPeak(...parameters), unit: 'MB', target: { max: 400 } };

  const opening = testContext({ workspaceFolders: [mod] });
  const context = { ...opening, open: (path: string) => openAsset(path, opening) };
  const text = '<Model><Materials><Item href="thing7';
  const complete = () =>
    jobs.completions({ path: join(mod, 'root0/_(Model)/new.xdb'), text, offset: text.length }, context);
  while (!(await complete())?.items.length);
  const times = [];
  for (let run = 0; run < 5; run++) times.push(await bestOf(1, complete));
  yield {
    work: 'Complete an href, slowest of five',
    input,
    value: Math.max(...times),
    unit: 'ms',
    target: { max: 100 },
  };
}

async function* packing(): AsyncGenerator<Row> {
  const mod = await cached('mod-with-textures', (path) => {
    writeFolder(path, modFiles(20_000, 1));
    const { texture } = encodeTexture(textureOfImage(photoLike(1024, 1024)), { format: 'bc2' });
    const dds = writeDds(texture);
    writeFolder(
      path,
      Array.from({ length: Math.round(100e6 / dds.length) }, (_, index) => [`root0/Textures/${index}.dds`, dds]),
    );
  });
  const small = await cached('mod-60000', (path) => writeFolder(path, modFiles(60_000, 1)));
  const archive = join(await cached('packed', (path) => mkdirSync(path)), 'mod.h5u');
  const zip = which.sync('zip', { nothrow: true });
  const measure = async (work: () => unknown) => ({
    ms: await bestOf(2, () => [rmSync(archive, { force: true }), work()]),
    mb: readFileSync(archive).length / 1e6,
  });
  const [input, root] = ['20,000 documents and 100 MB of textures', join(mod, 'root0')];
  const peer = zip
    ? await measure(() => runProgram('sh', ['-c', 'cd "$0" && "$1" -qr "$2" .', root, zip, archive]))
    : undefined;
  const own = await measure(() => runHelio('pack', root, archive));
  const against = (value?: number) => ({ name: 'zip -r', value });
  yield {
    work: 'helio pack, whole process',
    input,
    value: own.ms,
    unit: 'ms',
    peer: against(peer?.ms),
    target: { minRatio: 1.5 },
  };
  yield {
    work: 'helio pack, size',
    input,
    value: own.mb,
    unit: 'MB',
    peer: against(peer?.mb),
    target: { minRatio: 1 / 1.03 },
  };
  for (const [name, folder] of [
    [input, root],
    ['60,000 documents', join(small, 'root0')],
  ]) {
    rmSync(archive, { force: true });
    yield {
      work: 'helio pack, peak memory',
      input: name,
      value: helioPeak('pack', folder, archive),
      unit: 'MB',
      target: { max: 300 },
    };
  }
}

export const run: Suite = async function* () {
  yield* checking();
  yield* packing();
};
