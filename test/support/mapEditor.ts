import type { Frame } from 'playwright-core';
import type { Workbench } from '../editor/harness/workbench';

/** Drives the map editor that is on view, from above. Places are in tiles. */
export async function mapEditorOf(vs: Workbench, tiles: number, isSmall = false) {
  const page: Frame = await vs.viewer({ viewer: 'mapEditor' });
  const canvas = page.getByLabel('Terrain', { exact: true });
  // Software GL takes its time by the pixel.
  if (isSmall)
    await page
      .locator('.stage')
      .evaluate(({ style }) => void Object.assign(style, { width: '520px', height: '400px' }));
  await page.locator('body[aria-busy=false]').waitFor();
  const topView = page.getByRole('button', { name: 'Top view, north up' });
  if ((await topView.getAttribute('aria-pressed')) !== 'true') await topView.click();
  await canvas.focus();
  const box = (await canvas.boundingBox())!;
  const side = Math.min(box.width, box.height) / 1.15;
  /** From 0 to 1 across the canvas. */
  const shareAt = ([x, y]: number[]) => [
    0.5 + ((x / tiles - 0.5) * side) / box.width,
    0.5 - ((y / tiles - 0.5) * side) / box.height,
  ];
  const point = (spot: number[]) =>
    vs.page.mouse.move(box.x + shareAt(spot)[0] * box.width, box.y + shareAt(spot)[1] * box.height);
  return {
    page,
    canvas,
    shareAt,
    point,
    /** With one spot it is a click. */
    async drag(first: number[], ...rest: number[][]) {
      await point(first);
      await vs.page.mouse.down();
      for (const spot of rest) await point(spot);
      await vs.page.mouse.up();
    },
    choose: (name: string) => page.getByRole('button', { name, exact: true }).first().click(),
    slide: (name: string, value: number) => page.getByRole('slider', { name }).fill(String(value)),
  };
}
