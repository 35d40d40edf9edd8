import { spawnSync } from 'node:child_process';
import { closeSync, openSync, statSync, writeFileSync, writeSync } from 'node:fs';
import { formatBytes } from '../../src/asset/description';
import { openAsset } from '../../src/catalog/open';
import { readBytes } from '../../src/viewers/inspect/byteRanges';
import { byteStyles } from '../../src/viewers/inspect/byteStyles';
import { findBytes } from '../../src/viewers/inspect/find';
import { inspect } from '../../src/viewers/inspect/inspection';
import { RecordTree } from '../../src/viewers/inspect/recordTree';
import { openRecords, treeOf } from '../../src/viewers/inspect/openRecords';
import { withSource } from '../../src/io/fileSystem';
import { testContext } from '../../test/support/assets';
import { terrainWithCells } from '../../test/support/inspected';
import { photoLike } from '../inputs/photo';
import { bestOf, cached, CLI, type Row, type Suite } from '../suite';

const context = testContext();
const FRAME = { max: 16 };
const SCREEN_BYTES = 3072;
const SCREENS = 50;
const TILE = 256;

/** A P6 of one tile over and over, since none of this work depends on what the picture shows. */
function picture(side: number): Promise<string> {
  return cached(`inspect-${side}.ppm`, (path) => {
    const tile = photoLike(TILE, TILE).data.filter((_, at) => at % 4 !== 3);
    const file = openSync(path, 'w');
    writeSync(file, `P6\n${side} ${side}\n255\n`);
    for (let count = 0; count < (side / TILE) ** 2; count++) writeSync(file, tile);
    closeSync(file);
  });
}

/** With the output thrown away. Undefined where the program is not installed. */
async function programMs(runs: number, program: string, ...parameters: string[]): Promise<number | undefined> {
  let isMissing = false;
  const ms = await bestOf(runs, () => {
    isMissing =
      spawnSync(program, parameters, { stdio: 'ignore', env: { ...process.env, LC_ALL: 'C' } }).error !== undefined;
  });
  return isMissing ? undefined : ms;
}

async function* viewRows(path: string, input: string, widest: string): AsyncIterable<Row> {
  const hoverContext = { ...context, open: (file: string) => openAsset(file, context) };
  const hover = await bestOf(3, () => inspect({ path, wantsThumbnail: true }, hoverContext));
  yield { work: 'Hover, nothing cached', input, value: hover, unit: 'ms', target: { max: 300 } };

  const expand = await bestOf(3, () =>
    withSource(context.files, path, async (source) => {
      const tree = new RecordTree((await openRecords(path, source, context)).root);
      await tree.children((await tree.named(widest))[0], 0, 200);
    }),
  );
  yield { work: `Open the records and a page of ${widest}`, input, value: expand, unit: 'ms', target: { max: 100 } };

  const tree = await treeOf(path, context);
  const scroll = await bestOf(3, async () => {
    for (let screen = 0; screen < SCREENS; screen++) {
      const range = { offset: Math.floor((tree.root.row.size * screen) / SCREENS), size: SCREEN_BYTES };
      await Promise.all([readBytes({ path, ...range }, context), byteStyles(tree, range), tree.at(range.offset)]);
    }
  });
  yield {
    work: 'Hex view: a far jump’s bytes, colours and breadcrumb',
    input,
    value: scroll / SCREENS,
    unit: 'ms',
    target: FRAME,
  };
}

async function* findRows(path: string, input: string): AsyncIterable<Row> {
  const text = 'NoSuchText';
  for (const ignoresCase of [false, true]) {
    const request = { pattern: Buffer.from(text), from: 0, isBackwards: false, ignoresCase };
    const value = await bestOf(3, () =>
      withSource(context.files, path, (source) => findBytes(source, request, context.task)),
    );
    const flags = ignoresCase ? '-aFi' : '-aF';
    const peer = { name: `grep ${flags}`, value: await programMs(3, 'grep', flags, text, path) };
    yield { work: `Find absent text${ignoresCase ? ', any case' : ''}`, input, value, unit: 'ms', peer };
  }
}

export const run: Suite = async function* () {
  const terrain = await cached('inspect-GroundTerrain.bin', (path) => writeFileSync(path, terrainWithCells(320, 108)));
  yield* viewRows(terrain, '320-tile terrain, 11,664 cells', '/1/1/16');

  const path = await picture(2048);
  const input = `2048 × 2048 P6, ${formatBytes(statSync(path).size)}`;
  yield* viewRows(path, input, '/raster/0');
  yield* findRows(path, input);
  const value = (await programMs(3, process.execPath, CLI, 'dump', '--hex', path)) ?? NaN;
  for (const [name, ...command] of [
    ['xxd', 'xxd'],
    ['hexdump -C', 'hexdump', '-Cv'],
  ]) {
    const peer = { name, value: await programMs(1, command[0], ...command.slice(1), path) };
    yield { work: '`helio dump --hex`, whole process', input, value, unit: 'ms', peer, target: { minRatio: 2 } };
  }
};
