// The map editor in a real VS Code: from an input event to the end of the frame that shows it. Nothing is saved.
import { setTimeout as sleep } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { type Brush, Stroke } from '../../src/homm5/brushes/stroke';
import { MapSession } from '../../src/homm5/mapEditor/session';
import { Workbench } from '../../test/editor/harness/workbench';
import { testContext } from '../../test/support/assets';
import { mapEditorOf } from '../../test/support/mapEditor';
import { median, USER_SETTINGS } from '../editorTiming';
import { crowdedMap } from '../inputs/island';
import type { Row, Suite } from '../suite';

const ROUNDS = 3;
const STAMPS = 20;
const UNDO_STEPS = 1000;
/** Longer than the wait after which the editor draws its shadows again. */
const REST_MS = 500;

/** Reading a pixel waits for the GPU. */
const PROBE = `{
  const gl = document.querySelector('.stage > canvas').getContext('webgl2');
  const { drawElements } = gl;
  let inputAt, onDraw;
  window.finish = () => gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
  for (const type of ['pointermove', 'keydown']) addEventListener(type, () => (inputAt = performance.now()), true);
  gl.drawElements = function (...values) {
    onDraw?.();
    return drawElements.apply(this, values);
  };
  window.arm = () => {
    finish();
    inputAt = undefined;
    window.shown = new Promise((done) => {
      onDraw = () => {
        if (inputAt === undefined) return;
        onDraw = undefined;
        queueMicrotask(() => (finish(), done(performance.now() - inputAt)));
      };
    });
  };
}`;

async function open(vs: Workbench, path: string, tiles: number) {
  await vs.reset();
  await vs.command('helio.editMap', { file: path });
  const editor = await mapEditorOf(vs, tiles);
  await editor.page.evaluate(PROBE);
  const timeOf = async (input: () => Promise<unknown>): Promise<number> => {
    await sleep(REST_MS);
    await editor.page.evaluate('arm()');
    await input();
    return editor.page.evaluate('shown');
  };
  const medianOf = async (input: (round: number) => Promise<unknown>) => {
    const times = [];
    for (let round = 1; round <= ROUNDS; round++) times.push(await timeOf(() => input(round)));
    return median(times);
  };
  return { ...editor, medianOf };
}

/** The page's work for one stamp of size 7: the brush, the light, the mesh, the paint and the uploads of textures. */
async function stampWorkMs({ page, canvas, choose, slide, shareAt }: Awaited<ReturnType<typeof open>>, mode: string) {
  await choose(mode);
  await slide('Size', 7);
  if (mode === 'Tiles') await choose('Patch 1');
  const spots = Array.from({ length: STAMPS + 1 }, (_, step) => shareAt([20.5 + step, 30.5]));
  const times = [];
  for (let round = 0; round < ROUNDS; round++) {
    // Made in the page and in one go, so that no frame is drawn between them.
    const time = await canvas.evaluate((element, shares) => {
      const { left, top, width, height } = element.getBoundingClientRect();
      const [start, ...rest] = shares.map(([x, y]) => ({
        clientX: left + x * width,
        clientY: top + y * height,
        bubbles: true,
        pointerId: 1,
      }));
      element.dispatchEvent(new PointerEvent('pointerdown', start));
      const startedAt = performance.now();
      for (const place of rest) element.dispatchEvent(new PointerEvent('pointermove', place));
      const ms = (performance.now() - startedAt) / rest.length;
      element.dispatchEvent(new PointerEvent('pointerup', rest.at(-1)));
      return ms;
    }, spots);
    times.push(time);
    await page.evaluate('new Promise(requestAnimationFrame).then(finish)');
  }
  return Math.min(...times);
}

/** What the host keeps of strokes and moves, beside the bytes that they changed. */
async function undoMemory(path: string): Promise<Row> {
  setFlagsFromString('--expose-gc');
  const collect = runInNewContext('gc');
  const heldMb = () => (collect(), (process.memoryUsage().heapUsed + process.memoryUsage().arrayBuffers) / 1e6);
  const session = await MapSession.open(path, testContext());
  const terrain = session.document.floors.surface;
  const tools: Brush['tool'][] = ['bulk', 'tile', 'raise', 'river', 'block'];
  const edits = [];
  let changedBytes = 0;
  for (let step = 0; edits.length < UNDO_STEPS; step++) {
    const [x, y] = [(step * 37) % 280, (step * 101) % 300];
    if (step % 4 === 0) {
      const { edit } = await session.perform({
        kind: 'move',
        moves: [[step, { x, y, rotation: 0, floor: 'surface' }]],
      });
      if (edit) edits.push(structuredClone(edit));
      continue;
    }
    const tool = tools[step % tools.length];
    const layer = tool === 'river' ? { path: '/Water/Water.xdb' } : terrain.layers[step % 7];
    const stroke = new Stroke(terrain, { tool, shape: 'round', size: 7, strength: 0.6, layer }, { x, y });
    for (const spot of [
      { x, y },
      { x: x + 30, y: y + 15 },
    ])
      stroke.moveTo(spot);
    const change = stroke.draft.finish('');
    if (!change) continue;
    edits.push(structuredClone({ terrain: change, spans: [] }));
    for (let at = 0; at < change.runs.length; at += 2 + change.runs[at + 1])
      changedBytes += change.runs.subarray(at + 2, at + 2 + change.runs[at + 1]).filter(Boolean).length;
  }
  const withEdits = heldMb();
  edits.length = 0;
  const input = `${UNDO_STEPS} steps that changed ${(changedBytes / 1e6).toFixed(1)} MB`;
  return {
    work: 'Undo history',
    input,
    unit: 'MB',
    value: withEdits - heldMb(),
    target: { max: Math.round((2 * changedBytes) / 1e6 + 20) },
  };
}

export const run: Suite = async function* () {
  const [large, small] = [await crowdedMap(320, 48, 100), await crowdedMap(72, 48, 22)];
  const input = '320 tiles, 48 layers, 10,000 objects';
  yield await undoMemory(large);
  yield* await Workbench.with({ settings: USER_SETTINGS }, async (vs) => {
    const { mouse, keyboard } = vs.page;
    const onSmall = await open(vs, small, 72);
    const smallWork = [await stampWorkMs(onSmall, 'Height'), await stampWorkMs(onSmall, 'Tiles')];
    const editor = await open(vs, large, 320);
    const { point, choose, medianOf } = editor;
    const rows: Row[] = [];
    for (const [index, mode] of ['Height', 'Tiles'].entries()) {
      const peer = { name: 'the same on 72 tiles', value: smallWork[index] };
      const value = await stampWorkMs(editor, mode);
      rows.push({
        work: `The page’s work for a stamp: ${mode}`,
        input,
        unit: 'ms',
        value,
        peer,
        target: { minRatio: 0.5 },
      });
    }

    const dragged = async (button: 'left' | 'right', step: number) => {
      await point([160.5, 160.5]);
      await mouse.down({ button });
      const time = await medianOf((round) => point([160.5 + round * step, 160.5]));
      await mouse.up({ button });
      return time;
    };
    await choose('Select');
    const drag = await dragged('left', 4);
    await choose('Height');
    const stamp = await dragged('left', 1);
    const undo = await medianOf(() => keyboard.press('Control+z'));
    const peer = { name: 'an orbiting frame', value: await dragged('right', 1) };
    for (const [work, value] of Object.entries({ 'A brush stamp': stamp, 'An object drag': drag, 'An undo': undo }))
      rows.push({ work: `${work}, input to screen`, input, unit: 'ms', value, peer, target: { minRatio: 1 / 1.5 } });
    await vs.reset();
    return rows;
  });
};
