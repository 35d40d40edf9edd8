import { appendFileSync, existsSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { basename, join } from 'pathe';
import { expect, onTestFinished } from 'vitest';
import { lutImporter, metaOf, ppm, TETRAHEDRON, texturedTriangle } from '../support/cooking';
import { helio, writeFiles } from '../support/files';
import { test } from './harness/test';

const dialogButton = (vs, name) => vs.page.locator('.monaco-dialog-box').getByRole('button', { name, exact: true });

const problemsOf = (vs, path) =>
  vs.inHost(
    (vscode, file) =>
      vscode.languages
        .getDiagnostics(vscode.Uri.file(file))
        .filter(({ source }) => source === 'Helio')
        .map(({ range, message }) => `${range.start.line + 1}: ${message}`),
    path,
  );

async function assetRows(vs, folder) {
  await vs.command('helio.assets.focus');
  onTestFinished(() => vs.command('workbench.view.explorer'));
  return vs.page
    .locator('.pane:has(.pane-header[aria-label^="Assets"]) .monaco-list-row')
    .filter({ hasText: basename(folder) });
}

test('a selection cooks, a bad source goes to Problems, and an edited output is replaced only after a prompt', async ({
  vs,
  folder,
}) => {
  writeFiles(folder, { 'a.ppm': ppm(1), 'b.obj': TETRAHEDRON, 'bad.obj': 'v 0 0 0\nf 1 2 3\n', 'other.ppm': ppm() });
  const [a, b, bad] = ['a.ppm', 'b.obj', 'bad.obj'].map((name) => ({ file: join(folder, name) }));
  await vs.command('helio.cook', a, [a, b, bad]);
  await expect.poll(() => vs.notifications()).toContain('2 cooked, 1 failed. bad.obj, line 2');
  expect(await problemsOf(vs, bad.file)).toEqual([expect.stringMatching(/^2: /)]);
  expect(existsSync(join(folder, 'other.htex'))).toBe(false);

  const output = join(folder, 'a.htex');
  const cooked = readFileSync(output);
  appendFileSync(output, 'mine');
  for (const [answer, size] of [
    ['Cancel', cooked.length + 4],
    ['Replace', cooked.length],
  ]) {
    const reimported = vs.command('helio.reimport', { file: output });
    await dialogButton(vs, answer).click();
    await reimported;
    expect(readFileSync(output)).toHaveLength(size);
  }

  appendFileSync(output, 'mine');
  await Promise.all([vs.command('helio.cook', a, [a, b]), dialogButton(vs, 'Replace').click()]);
  await expect.poll(() => vs.notifications()).toContain('1 cooked, 1 up to date.');
  expect(await vs.notifications()).not.toContain('not replaced');

  await vs.typeInto(bad.file, 'v 1 0 0\nv 0 1 0\n');
  await vs.command('workbench.action.files.newUntitledFile');
  await Promise.all([vs.command('helio.cook', bad), dialogButton(vs, 'Save and Continue').click()]);
  expect(existsSync(join(folder, 'bad.hmesh'))).toBe(true);

  // The text in front may be no input at all.
  const library = join(folder, 'unrelated.mtl');
  writeFiles(folder, { 'unrelated.mtl': '' });
  await vs.typeInto(library, 'newmtl half');
  await Promise.all([vs.command('helio.cook', a), dialogButton(vs, 'Continue Without Them').click()]);
  expect(readFileSync(library, 'utf8')).toBe('');
});

test('the Explorer shows why an asset is stale until Reimport Stale Assets cooks it', async ({ vs, folder }) => {
  writeFiles(folder, { 'badge.ppm': ppm(1), 'never.ppm': ppm(2) });
  helio(['cook', join(folder, 'badge.ppm'), '--no-compress']);
  await vs.command('revealInExplorer', { file: join(folder, 'badge.ppm') });
  const label = vs.page.locator('.explorer-folders-view .monaco-icon-label').filter({ hasText: /^badge\.ppm$/ });
  const tooltip = () => label.getAttribute('aria-label');
  await expect.poll(tooltip).toMatch(/Texture · 8 × 8.*Up to date/);
  writeFiles(folder, { 'badge.ppm': ppm(3) });
  await expect.poll(tooltip).toContain('Stale: the source changed');
  expect(await label.evaluate((element) => getComputedStyle(element, '::after').content)).toContain('S');
  await vs.command('helio.reimportStale');
  await expect.poll(tooltip).toContain('Up to date');
  expect(metaOf(folder, 'badge.htex').meta.format).toBe('rgba8');
  expect(existsSync(join(folder, 'never.htex'))).toBe(false);
});

test('the Assets view lists the worst first, jumps to its worst block and deletes an orphan when asked', async ({
  vs,
  folder,
}) => {
  writeFiles(folder, { 'fine.ppm': ppm(1, 16), 'rough.ppm': ppm(1, 16, 120), 'gone.obj': TETRAHEDRON });
  helio(['cook', folder, '--format', 'bc1']);
  rmSync(join(folder, 'gone.obj'));
  const rows = await assetRows(vs, folder);
  await expect
    .poll(() => rows.allTextContents())
    .toEqual([
      expect.stringMatching(/^rough\.ppmcolor · [\d.]+ dB · BC1/),
      expect.stringMatching(/^fine\.ppm/),
      expect.stringMatching(/^gone\.hmeshOrphaned/),
    ]);
  await rows.last().hover();
  await rows.last().getByRole('button', { name: 'Delete Orphaned Output' }).click();
  await dialogButton(vs, 'Delete').click();
  await expect.poll(() => rows.count()).toBe(2);
  expect(existsSync(join(folder, 'gone.hmesh.meta'))).toBe(false);

  const moved = join(vs.address.workspace, `.${basename(folder)}`);
  writeFiles(moved, { 'inside.ppm': ppm() });
  renameSync(moved, join(folder, 'v1.2'));
  await expect.poll(() => rows.count()).toBe(3);
  renameSync(join(folder, 'v1.2'), moved);
  await expect.poll(() => rows.count()).toBe(2);
  rmSync(moved, { recursive: true });

  await rows.first().hover();
  await rows.first().getByRole('button', { name: 'Show Worst Block' }).click();
  const page = await vs.viewer({ fileName: 'rough.htex' });
  await page.getByText('PSNR').first().waitFor();
});

test('a failed source is listed first with its reason, until the file that caused it changes', async ({
  vs,
  folder,
}) => {
  writeFiles(folder, { 'a.ppm': ppm(1), 'z.ppm': ppm(2), 'z.pnm': ppm(3), 'y.obj': 'v 0 0 0\nf 1 2 3\n' });
  writeFiles(folder, { 'm.obj': texturedTriangle('m.mtl'), 'm.mtl': 'newmtl skin\nmap_Kd gone.ppm\n' });
  await vs.command('helio.cook', { file: folder });
  const rows = await assetRows(vs, folder);
  await expect.poll(() => rows.first().textContent()).toMatch(/^y\.obj.*position/);
  const counts = async () =>
    Promise.all(['y.obj', 'z.ppm', 'm.mtl'].map(async (name) => (await problemsOf(vs, join(folder, name))).length));
  expect(await counts()).toEqual([1, 1, 1]);
  rmSync(join(folder, 'z.pnm'));
  writeFiles(folder, { 'm.mtl': 'newmtl skin\n' });
  await expect.poll(counts).toEqual([1, 0, 0]);
});

test('Change Role writes a rule and cooks by it', async ({ vs, folder }) => {
  writeFiles(folder, { 'helio.json': '{\n  // Ours\n  "mips": false\n}', 'a.ppm': ppm(1) });
  helio(['cook', folder]);
  const row = (await assetRows(vs, folder)).first();
  await row.hover();
  await row.getByRole('button', { name: 'Change Role' }).click();
  await vs.page.locator('.quick-input-list .monaco-list-row').filter({ hasText: /^data/ }).click();
  await expect.poll(() => row.textContent()).toMatch(/^a\.ppmdata · .*BC7/);
  expect(readFileSync(join(folder, 'helio.json'), 'utf8')).toMatch(
    /\/\/ Ours[^]*"match": "\.\/a\.ppm",\s*"role": "data"/,
  );
});

test('of several edited outputs, only those that are ticked are replaced', async ({ vs, folder }) => {
  writeFiles(folder, { 'one/a.ppm': ppm(1), 'one/a.htex': 'mine', 'two/a.ppm': ppm(2), 'two/a.htex': 'mine' });
  const cooked = vs.command('helio.cook', { file: folder });
  await vs.page.locator('.quick-input-list .monaco-list-row').filter({ hasText: 'two/a.htex' }).click();
  await vs.page.locator('.quick-input-widget').getByRole('button', { name: 'OK', exact: true }).click();
  await cooked;
  expect(['one', 'two'].map((name) => readFileSync(join(folder, name, 'a.htex'), 'latin1').slice(0, 4))).toEqual([
    'mine',
    'HEX1',
  ]);
  await expect.poll(() => vs.notifications()).toContain('1 cooked, 1 not replaced.');
});

test('cook on change follows a source and keeps an edited output', async ({ vs, folder }) => {
  writeFiles(folder, { 'a.ppm': ppm(1), 'b.ppm': ppm(2) });
  helio(['cook', folder]);
  appendFileSync(join(folder, 'a.htex'), 'mine');
  await vs.setSetting('helio.cook.onChange', true);
  onTestFinished(() => vs.setSetting('helio.cook.onChange', undefined));
  writeFiles(folder, { 'a.ppm': ppm(3, 16), 'b.ppm': ppm(4, 16) });
  await expect.poll(() => metaOf(folder, 'b.htex').meta.width).toBe(16);
  expect(readFileSync(join(folder, 'a.htex'), 'latin1')).toMatch(/mine$/);
});

test('a misspelt key in helio.json is a problem at its line', async ({ vs, folder }) => {
  writeFiles(folder, { 'helio.json': '{\n  // Ours\n  "qualty": "best"\n}' });
  await vs.command('vscode.open', { file: join(folder, 'helio.json') });
  await expect
    .poll(() => problemsOf(vs, join(folder, 'helio.json')))
    .toEqual(['3: Unknown key "qualty". Did you mean "quality"?']);
});

test('another extension’s importer cooks on the workers, where it can be cancelled', async ({ vs, folder }) => {
  writeFiles(folder, { 'lut.cjs': lutImporter(), 'twin.cjs': lutImporter(), 'a.lut': 'abc', 'slow.lut': 'spin' });
  const register = (name) =>
    vs.inHost(
      async (_, path, { helio: api, state }) => void (state.importer = await api.registerImporter(path)),
      join(folder, name),
    );
  await register('lut.cjs');
  onTestFinished(() => vs.inHost((_vscode, _, { state }) => void state.importer.dispose()));
  await expect(register('twin.cjs')).rejects.toThrow('test.lut cannot claim .lut');

  await vs.command('helio.cook', { file: join(folder, 'a.lut') });
  expect(readFileSync(join(folder, 'a.hlut'), 'utf8')).toBe('cba');
  const endless = vs.command('helio.cook', { file: join(folder, 'slow.lut') });
  const progress = vs.page.locator('.notification-list-item').filter({ hasText: 'slow.lut (1 of 1)' });
  await progress.getByRole('button', { name: 'Cancel' }).click();
  await endless;
  expect(existsSync(join(folder, 'slow.hlut'))).toBe(false);
});
