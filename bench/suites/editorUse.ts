// What a user does once a file is open, in a real VS Code.
import { cpSync, renameSync, writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { join } from 'pathe';
import { formatCount } from '../../src/asset/description';
import { until, type Workbench } from '../../test/editor/harness/workbench';
import { writeFiles } from '../../test/support/files';
import { inWindow, longestBlockMs, median } from '../editorTiming';
import { mapWithObjects } from '../inputs/gameData';
import { islandTerrain } from '../inputs/island';
import { binaryPpm, plainPpm, type Size } from '../inputs/netpbm';
import { photoLike } from '../inputs/photo';
import { bestOf, type Row, type Suite } from '../suite';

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

function hoverMs(vs: Workbench, path: string, line: number): Promise<number> {
  return vs.inHost(
    async (vscode, place) => {
      const { uri } = await vscode.workspace.openTextDocument(place.path);
      const started = performance.now();
      const position = new vscode.Position(place.line, 8);
      const hovers = await vscode.commands.executeCommand<unknown[]>('vscode.executeHoverProvider', uri, position);
      if (hovers.length === 0) throw new Error('No hover');
      return performance.now() - started;
    },
    { path, line },
  );
}

async function* inspecting(vs: Workbench, terrain: string): AsyncGenerator<Row> {
  const input = '320-tile terrain';
  const at = (name: string) => join(vs.address.workspace, name);
  const copies = Array.from({ length: ROUNDS }, (_, round) => `${round}/GroundTerrain.bin`);
  for (const copy of copies) cpSync(terrain, at(copy));
  writeFileSync(at('paths.txt'), copies.map((copy) => `load('${copy}')`).join('\n'));
  await sleep(SETTLE_MS);
  const hover = await medianOf((round) => hoverMs(vs, at('paths.txt'), round));
  yield { work: 'Hover on a path, nothing cached', input, unit: 'ms', value: hover };

  const hex = await vs.open(at(copies[0]), 'helio.hex');
  const goTo = hex.getByRole('textbox', { name: 'Go to' });
  const jump = await medianOf(async (round) => {
    const offset = (round + 1) * 0x3_0000;
    await goTo.fill(String(offset));
    const row = hex.locator(`[data-offset="${offset}"] .selected`).first();
    return bestOf(1, () => goTo.press('Enter').then(() => row.waitFor()));
  });
  yield { work: 'Hex view, a far jump, key to rows', input, unit: 'ms', value: jump };

  await vs.setSetting('workbench.tree.enableStickyScroll', false); // Its rows would take the clicks.
  await vs.command('helio.inspect');
  const rows = vs.page.locator('.sidebar .pane').first().locator('.monaco-list-rows');
  const expansion = await medianOf(async (round) => {
    await vs.reset();
    await vs.open(at(copies[round]), 'helio.hex');
    await sleep(SETTLE_MS / 2);
    // The facts are folded, to keep the records in sight.
    for (const facts of await rows.locator('[data-index="0"][aria-expanded=true]').all()) await facts.click();
    await sleep(SETTLE_MS / 4);
    const row = rows.locator('[aria-expanded=false]:not([data-index="0"])').first();
    const [index, level] = [await row.getAttribute('data-index'), await row.getAttribute('aria-level')].map(Number);
    const child = rows.locator(`[data-index="${index + 1}"][aria-level="${level + 1}"]`);
    return bestOf(1, async () => {
      await row.locator('.monaco-tl-twistie').click();
      await child.waitFor();
    });
  });
  yield { work: 'Inspect view, click to a record’s children', input, unit: 'ms', value: expansion };
  await vs.command('workbench.view.explorer');
}

async function* measure(vs: Workbench, terrain: string): AsyncGenerator<Row> {
  const at = (name: string) => join(vs.address.workspace, name);
  for (const [kind, encode, size] of [
    ['P3', plainPpm, [400, 225]],
    ['P3', plainPpm, [1920, 1080]],
    ['P6', binaryPpm, [1920, 1080]],
  ] as [string, typeof plainPpm, Size][]) {
    const value = await rewriteMs(vs, at(`${kind}-${size[0]}.ppm`), size, encode);
    yield { work: 'Rewrite to redrawn picture', input: `${kind}, ${size.join(' × ')}`, unit: 'ms', value };
    await vs.reset();
  }
  yield* inspecting(vs, terrain);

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

export const run: Suite = async function* () {
  const terrain = await islandTerrain(320);
  yield* inWindow((vs) => measure(vs, terrain));
};
