import { utimesSync } from 'node:fs';
import { join } from 'pathe';
import { expect } from 'vitest';
import { ROOT } from '../../scripts/project';
import { writeFiles } from '../support/files';
import { test } from './harness/test';

test('a compiler’s .obj is named as such, with a way out to the text editor', async ({ vs, folder }) => {
  writeFiles(folder, { 'main.obj': new Uint8Array([0x64, 0x86, 3, 0, 0, 0, 0, 0]) });
  const page = await vs.open(join(folder, 'main.obj'));
  expect(await page.getAttribute('body', 'data-state')).toBe('error');
  expect(await page.getByRole('alert').textContent()).toContain('a compiler’s object file');
  await page.getByRole('button', { name: 'Open as Text' }).click();
  await expect
    .poll(() =>
      vs.inHost((vscode) => vscode.window.tabGroups.activeTabGroup.activeTab?.input instanceof vscode.TabInputCustom),
    )
    .toBe(false);
});

test('a toolbar keeps to one row at any width, and what does not fit works from its menu', async ({ vs, folder }) => {
  writeFiles(folder, { 'a.ppm': 'P3 1 1 255 30 0 0\n' });
  const page = await vs.open(join(folder, 'a.ppm'));
  const [toolbar, more] = [page.getByRole('toolbar'), page.getByRole('button', { name: 'More tools' })];
  const resize = (width: string) => toolbar.evaluate(({ style }, value) => void (style.width = value), width);
  const isCutOff = () => page.locator('.tools').evaluate((row) => row.scrollWidth > row.clientWidth);
  const { height } = await toolbar.boundingBox();
  for (const width of ['520px', '380px', '220px']) {
    await resize(width);
    await expect.poll(isCutOff).toBe(false);
    expect((await toolbar.boundingBox()).height).toBe(height);
  }
  await more.click();
  expect(await page.getByRole('button', { name: 'Zoom out' }).innerText()).toBe('Zoom out');
  await page.getByRole('button', { name: 'Red alone' }).click();
  await resize('2000px');
  await more.waitFor({ state: 'detached' });
  await page.getByRole('button', { name: 'Red alone', pressed: true }).waitFor();
});

test('a viewer that is hidden at once still lists its problem, until the file is mended', async ({ vs, folder }) => {
  writeFiles(folder, { 'a.ppm': 'P3 1 1 255 300 0 0\n', 'notes.txt': '' });
  const path = join(folder, 'a.ppm');
  const problems = () =>
    vs.inHost((vscode, file) => vscode.languages.getDiagnostics(vscode.Uri.file(file)).length, path);
  await vs.command('vscode.open', { file: path }, { preview: false });
  await vs.command('vscode.open', { file: join(folder, 'notes.txt') });
  await expect.poll(problems).toBe(1);
  writeFiles(folder, { 'a.ppm': 'P3 1 1 255 30 0 0\n' });
  await expect.poll(problems).toBe(0);
});

test('a file that was left unfinished long ago is a problem', async ({ vs, folder }) => {
  const path = join(folder, 'cut.ppm');
  writeFiles(folder, { 'cut.ppm': 'P3 1 2 255 0 0 0\n' });
  utimesSync(path, 1e9, 1e9);
  await vs.command('vscode.open', { file: path });
  await expect
    .poll(() => vs.inHost((vscode, file) => vscode.languages.getDiagnostics(vscode.Uri.file(file)).length, path))
    .toBe(1);
});

test('a fault in a page is shown, never a blank view or a silent click', async ({ vs, folder }) => {
  writeFiles(folder, { 'a.ppm': 'P3 1 1 255 0 0 0\n' });
  const page = await vs.open(join(folder, 'a.ppm'));
  await page.evaluate(`dispatchEvent(
    new PromiseRejectionEvent('unhandledrejection', { promise: Promise.resolve(), reason: new Error('no luck') })
  )`);
  expect(await page.locator('.banner').textContent()).toContain('no luck');
  await page.evaluate(`document.createElementNS = () => {
    delete document.createElementNS;
    throw new Error('no room');
  }; 0`);
  await page.getByRole('button', { name: 'Keys' }).click();
  expect(await page.getByRole('alert').textContent()).toContain('no room');
  expect(await page.getAttribute('body', 'data-state')).toBe('error');
  await expect.poll(() => vs.inHost((_vscode, _, { faults }) => faults.join())).toMatch(/no luck.*no room/);
  await vs.reset();
});

test('a dismissed banner comes back when the file is mended and broken again', async ({ vs, folder }) => {
  const write = (text: string) => writeFiles(folder, { 'a.ppm': text });
  write('P3 1 1 255 1 2 3\n');
  const page = await vs.open(join(folder, 'a.ppm'));
  for (let round = 0; round < 2; round++) {
    write('GIF89a');
    await page.locator('.banner', { hasText: 'Showing the last good version' }).getByLabel('Dismiss').click();
    write('P3 1 1 255 1 2 3\n');
    await page.locator('body[data-state=ready]').waitFor();
  }
  expect(await page.locator('.banner').count()).toBe(0);
});

test('every viewer loads again after the worker has died', async ({ vs }) => {
  for (const [name, viewType] of [
    ['pictures/spheres.ppm'],
    ['models/lighthouse.obj'],
    ['homm5/Maps/SingleMissions/Island/GroundTerrain.bin'],
    ['homm5/Maps/Island.h5m'],
    ['pictures/sun.dds', 'helio.hex'],
  ]) {
    const page = await vs.open(join(ROOT, 'samples', name), viewType);
    await page.evaluate(`addEventListener('message', ({ data }) => {
      if (data.name === 'fileChanged') window.answers = [];
      else window.answers?.push(data.type);
    })`);
    await vs.killWorker();
    await expect
      .poll(() => page.evaluate('window.answers?.filter((type) => type === "result").length ?? 0'), { message: name })
      .toBeGreaterThan(1);
    expect([await page.getAttribute('body', 'data-state'), await page.locator('.banner.error').count()], name).toEqual([
      'ready',
      0,
    ]);
  }
});

test('a step of the walkthrough opens its sample and ticks off only itself', async ({ vs }) => {
  await vs.command('helio.getStarted');
  const steps = vs.page.locator('.getting-started-step[data-step-id^="helio."]');
  await steps.first().getByRole('button', { name: 'Open a Ray-Traced PPM' }).last().click();
  await vs.viewer({ fileName: 'spheres.ppm' });
  await expect.poll(() => steps.locator('.complete').count()).toBe(1);
  await steps.filter({ hasText: 'Cook, and see the damage' }).click();
  await steps.getByRole('button', { name: 'Cook a Picture and Open It' }).last().click();
  await (await vs.viewer({ fileName: 'sun.htex' })).getByText(/^PSNR \d/).waitFor();
});
