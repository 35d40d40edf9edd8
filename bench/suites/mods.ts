import { mkdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'pathe';
import which from 'which';
import { formatCount } from '../../src/asset/description';
import { openAsset } from '../../src/catalog/open';
import { jobs } from '../../src/homm5/xdbText/jobs';
import { encodeTexture } from '../../src/texture/encode';
import { testContext } from '../../test/support/assets';
import { textureOf } from '../../src/export/fit';
import { writeDds } from '../../src/formats/dds/writer';
import { ROOT } from '../../scripts/project';
import { modFiles, writeFolder } from '../inputs/gameData';
import { photoLike } from '../inputs/photo';
import { bestOf, cached, CLI, type Row, runHelio, runProgram, type Suite } from '../suite';

/** The most memory that the command held, which it tells as it ends. */
function peakMb(...parameters: string[]): number {
  const tell = 'data:text/javascript,process.on("exit",()=>console.log("\\n"+process.resourceUsage().maxRSS))';
  return (
    Number(
      runProgram(process.execPath, ['--import', tell, CLI, ...parameters])
        .trim()
        .split('\n')
        .at(-1),
    ) / 1000
  );
}

async function* checking(): AsyncGenerator<Row> {
  for (const count of [15_000, 150_000]) {
    const mod = await cached(`mod-${count}`, (path) => writeFolder(path, modFiles(count, 18)));
    const game = await cached('empty-game', (path) => mkdirSync(path));
    const [input, isTarget] = [`${formatCount(count)} documents in 18 roots`, count === 15_000];
    const saxes = () => runProgram(process.execPath, [join(ROOT, 'bench/peers/saxesFolder.mjs'), mod]);
    yield {
      work: 'helio check, whole process',
      input,
      value: await bestOf(isTarget ? 3 : 1, () => runHelio('check', mod, '--data', game)),
      unit: 'ms',
      peer: { name: 'saxes, reading and parsing them', value: await bestOf(isTarget ? 3 : 1, saxes) },
      target: { minRatio: 1 / 3 },
    };
    if (!isTarget) continue;
    yield {
      work: 'helio check, peak memory',
      input,
      value: peakMb('check', mod, '--data', game),
      unit: 'MB',
      target: { max: 400 },
    };

    const opening = testContext({ workspaceFolders: [mod] });
    const context = { ...opening, open: (path: string) => openAsset(path, opening) };
    const text = '<Model><Materials><Item href="thing7';
    const complete = () =>
      jobs.completions({ path: join(mod, 'root0/_(Model)/new.xdb'), text, offset: text.length }, context);
    while (!(await complete())?.items.length);
    yield { work: 'Complete an href', input, value: await bestOf(5, complete), unit: 'ms', target: { max: 100 } };
  }
}

async function* packing(): AsyncGenerator<Row> {
  const mod = await cached('mod-with-textures', (path) => {
    writeFolder(path, modFiles(20_000, 1));
    const { texture } = encodeTexture(textureOf(photoLike(1024, 1024)), { format: 'bc2' });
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
      value: peakMb('pack', folder, archive),
      unit: 'MB',
      target: { max: 300 },
    };
  }
}

export const run: Suite = async function* () {
  yield* checking();
  yield* packing();
};
