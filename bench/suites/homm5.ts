import { existsSync } from 'node:fs';
import { Uint8ArrayReader, ZipReader } from '@zip.js/zip.js';
import { join } from 'pathe';
import { SaxesParser } from 'saxes';
import which from 'which';
import { openArchive } from '../../src/formats/zip/archiveIndex';
import { formatCount } from '../../src/asset/description';
import { expectKind, openAsset } from '../../src/catalog/open';
import { readOnDisk } from '../../src/io/disk';
import { decodeText } from '../../src/io/text';
import { Workbench } from '../../test/editor/harness/workbench';
import { testContext } from '../../test/support/assets';
import { ddsFile } from '../../test/support/dds';
import { geometryFile } from '../../test/support/homm5';
import { median, timeOpening, USER_SETTINGS } from '../editorTiming';
import { type PlainMember, writePlainZip } from '../inputs/archive';
import { documents, guidOf, mapWithObjects, writeFolder } from '../inputs/gameData';
import { photoLike } from '../inputs/photo';
import { bestOf, cached, type Row, runHelio, runProgram, type Suite } from '../suite';

const GAME_MEMBERS = 84_312;
const GAME_DOCUMENTS = 60_000;
const GEOMETRY = `bin/Geometries/${guidOf(7)}`;

async function peer(program: string, parameters: string[], runs = 3): Promise<Row['peer']> {
  const path = which.sync(program, { nothrow: true });
  const value = path ? await bestOf(runs, () => runProgram(path, parameters)) : undefined;
  return { name: `${program} ${parameters[0]}`, value };
}

function* fillers(count: number): Generator<PlainMember> {
  for (let index = 0; index < count; index++)
    yield {
      name: `Characters/Set${index % 40}/Group${index % 601}/Thing${index}.(Texture).dds`,
      content: 'x',
      isStored: true,
    };
}

async function* listing(): AsyncGenerator<Row> {
  for (const count of [100, GAME_MEMBERS, 10 * GAME_MEMBERS]) {
    const path = await cached(`members-${count}.pak`, (file) => writePlainZip(file, fillers(count)));
    const input = `${formatCount(count)} members`;
    const value = await bestOf(3, () => runHelio('ls', path));
    yield { work: 'helio ls, whole process', input, value, unit: 'ms', peer: await peer('unzip', ['-l', path]) };
    if (count !== GAME_MEMBERS) continue;
    yield {
      work: 'List an archive',
      input,
      value: await bestOf(3, () => openArchive(testContext().files, path)),
      unit: 'ms',
      peer: {
        name: 'zip.js',
        value: await bestOf(1, () => new ZipReader(new Uint8ArrayReader(readOnDisk(path))).getEntries()),
      },
      target: { minRatio: 2 },
    };
  }
}

/** Each run opens a member that was never opened before, so that no inflated copy is at hand. */
async function* memberOfLargeArchive(): AsyncGenerator<Row> {
  const runs = 5;
  const layout = { width: 512, height: 512, bitCount: 32, masks: [0xff, 0xff00, 0xff0000, 0xff000000] };
  const texture = ddsFile(layout, photoLike(512, 512).data);
  const names = (kind: string) => Array.from({ length: runs }, (_, run) => `Textures/${kind}${run}.dds`);
  const kinds = ['stored', 'deflated'];
  const folder = await cached('large-archive', (path) => {
    const members = kinds.flatMap((kind) =>
      names(kind).map((name) => ({ name, content: texture, isStored: kind === 'stored' })),
    );
    writeFolder(
      path,
      names('loose').map((name) => [name, texture]),
    );
    writePlainZip(join(path, 'data.pak'), [...members, ...fillers(GAME_MEMBERS - members.length)], 16_400);
  });
  const archive = join(folder, 'data.pak');
  const rows = async (
    work: string,
    time: (path: string) => Promise<number>,
    target?: Row['target'],
  ): Promise<Row[]> => {
    const times: Record<string, number[]> = { loose: [], stored: [], deflated: [] };
    for (let run = 0; run < runs; run++)
      for (const kind in times)
        times[kind].push(await time(join(kind === 'loose' ? folder : archive, names(kind)[run])));
    const peer = { name: 'the same file on disk', value: median(times.loose) };
    return kinds.map((kind) => {
      const input = `512² DDS, ${kind} in a listed 1.4 GB archive`;
      return { work, input, value: median(times[kind]), unit: 'ms', peer, target };
    });
  };
  const context = testContext();
  await context.files.stat(join(archive, 'Textures'));
  yield* await rows('Read and decode a member', (path) => bestOf(1, () => openAsset(path, context)));
  yield* await Workbench.with({ settings: USER_SETTINGS }, async (vs) => {
    await vs.open(archive);
    const time = async (path: string) =>
      (await timeOpening(vs, path, path.startsWith(archive) ? 'helio-archive' : 'file')).readyMs;
    return rows('Click to drawn member', time, { minRatio: 1 / 1.5 });
  });
}

async function* guidIndex(): AsyncGenerator<Row> {
  const findModel = (root: string) =>
    bestOf(2, () => {
      if (!JSON.parse(runHelio('info', '--json', join(root, GEOMETRY))).model) throw new Error('No model was found');
    });
  for (const count of [GAME_DOCUMENTS / 10, GAME_DOCUMENTS]) {
    const files: [string, string | Uint8Array][] = [...documents(count), [GEOMETRY, geometryFile()]];
    const members = files.map(([name, content]) => ({ name, content }));
    const archive = await cached(`documents-${count}.pak`, (path) => writePlainZip(path, members));
    const folder = await cached(`documents-${count}`, (path) => writeFolder(path, files));
    const row = { work: 'GUID index, whole process', unit: 'ms' } as const;
    const input = `${formatCount(count)} documents`;
    yield {
      ...row,
      input: `${input} in an archive`,
      value: await findModel(archive),
      peer: await peer('unzip', ['-p', archive], 2),
    };
    yield {
      ...row,
      input: `${input} in folders`,
      value: await findModel(folder),
      peer: await peer('grep', ['-ril', guidOf(7), folder], 2),
    };
  }
}

async function* maps(): AsyncGenerator<Row> {
  const descriptors = new Map<string, string>();
  const real = join(process.env.HELIO_CORPUS ?? '', 'homm5/data/UserCampaigns/GameOfGods/M1/map.xdb');
  if (existsSync(real)) descriptors.set('GameOfGods/M1, 3,097 objects', real);
  for (const count of [300, 3000, 30_000]) {
    const folder = await cached(`map-${count}`, (path) => writeFolder(path, Object.entries(mapWithObjects(count))));
    descriptors.set(`${formatCount(count)} objects`, join(folder, 'Maps/Large/map.xdb'));
  }
  for (const [input, path] of descriptors) {
    const parseOnly = () => new SaxesParser().write(decodeText(readOnDisk(path))).close();
    yield {
      work: 'Open a map with its terrain and references',
      input,
      value: await bestOf(3, async () => expectKind(await openAsset(path, testContext()), 'map')),
      unit: 'ms',
      peer: { name: 'saxes on the descriptor alone', value: await bestOf(3, parseOnly) },
    };
  }
}

export const run: Suite = async function* () {
  yield* listing();
  yield* guidIndex();
  yield* maps();
  yield* memberOfLargeArchive();
};
