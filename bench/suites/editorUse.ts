// What a user does once a file is open, in a real VS Code.
import { cpSync, renameSync, writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { join } from 'pathe';
import { formatCount } from '../../src/asset/description';
import { until, type Workbench } from '../../test/editor/harness/workbench';
import { writeFiles } from '../../test/support/files';
import { inWindow, longestBlockMs, median } from '../editorTiming';
import { mapWithObjects } from '../inputs/gameData';
import { binaryPpm, plainPpm, type Size } from '../inputs/netpbm';
import { photoLike } from '../inputs/photo';
import type { Row, Suite } from '../suite';

const ROUNDS = 5;
const SETTLE_MS = 2000;

async function medianOf(measure: (round: number) => Promise<number>): Promise<number> {
  const times: number[] = [];
  for (let round = 0; round < ROUNDS; round++) times.push(await measure(round));
  return median(times);
}

/** From a renderer's rename to the last tile of a picture in which every pixel is new. */
async function rewriteMs(vs: Workbench, path: string, size: Size, encode: typeof plainPpm): Promise<number> {
  const image = photoLike(...size);
  const versions = [image, { ...image, data: image.data.map((value) => 255 - value) }].map((each) => encode(each));
  writeFileSync(path, versions[1]);
  const page = await vs.open(path);
  await page.evaluate(`{
    const canvas = document.querySelector('.picture');
    let wasBusy = false;
    new MutationObserver(() => {
      if (wasBusy && canvas.ariaBusy === 'false') window.drawnAt = Date.now();
      wasBusy = canvas.ariaBusy === 'true';
    }).observe(canvas, { attributeFilter: ['aria-busy'] });
  }`);
  await sleep(SETTLE_MS);
  return medianOf(async (round) => {
    writeFileSync(`${path}.tmp`, versions[round % 2]);
    const started = Date.now();
    renameSync(`${path}.tmp`, path);
    await sleep(SETTLE_MS);
    return (await until('the redraw', () => page.evaluate<number>(`window.drawnAt > ${started} && drawnAt`))) - started;
  });
}

async function* measure(vs: Workbench): AsyncGenerator<Row> {
  const at = (name: string) => join(vs.address.workspace, name);
  for (const [kind, encode, size] of [
    ['P3', plainPpm, [1920, 1080]],
    ['P6', binaryPpm, [1920, 1080]],
  ] as [string, typeof plainPpm, Size][]) {
    const value = await rewriteMs(vs, at(`${kind}-${size[0]}.ppm`), size, encode);
    yield {
      work: 'Rewrite to redrawn picture',
      input: `${kind}, ${size.join(' × ')}`,
      unit: 'ms',
      value,
      target: { max: 200 },
    };
    await vs.reset();
  }

  for (const count of [3000, 12_000]) {
    const descriptor = at(`${count}/Maps/Large/map.xdb`);
    writeFiles(at(`${count}`), mapWithObjects(count));
    cpSync(descriptor, `${descriptor}.xml`);
    const blockOnOpening = async (file: string) => {
      await vs.reset();
      await sleep(SETTLE_MS);
      return longestBlockMs(vs, () => vs.command('vscode.open', { file }).then(() => sleep(2 * SETTLE_MS)));
    };
    yield {
      work: 'Longest block of the host’s main thread',
      input: `Opening a descriptor of ${formatCount(count)} objects as text`,
      unit: 'ms',
      peer: { name: 'the same as .xml, without Helio', value: await blockOnOpening(`${descriptor}.xml`) },
      value: await blockOnOpening(descriptor),
      target: { max: 50 },
    };
  }
}

export const run: Suite = () => inWindow(measure);
