// The places and windows that users really work in.
import { execFileSync } from 'node:child_process';
import { cpSync, readdirSync } from 'node:fs';
import { join } from 'pathe';
import type { Frame } from 'playwright-core';
import { expect, inject } from 'vitest';
import { ROOT } from '../../scripts/project';
import { tempFolder, writeFiles } from '../support/files';
import { screenPixels } from './harness/pixels';
import { test } from './harness/test';
import { Workbench } from './harness/workbench';

const SAMPLES = join(ROOT, 'samples');

const flat = (r: number, g: number, b: number) => `P3 2 2 255 ${`${r} ${g} ${b} `.repeat(4)}\n`;
const share = async (page: Frame, test: (r: number, g: number, b: number) => boolean) =>
  (await screenPixels(page.locator('.stage'))).share(test);

const isRed = (r: number, g: number, b: number) => r > 90 && r > 1.8 * g && r > 1.8 * b;
const isGreen = (r: number, g: number, b: number) => g > r + 10 && g > b + 25;
const isOrange = (r: number, g: number, b: number) => r > 200 && g > 100 && b < 140;

const SQUARE = 'mtllib a.mtl\nusemtl a\nv -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nvt 0 0\nf 1/1 2/1 3/1 4/1\n';

test('the installed package draws a file of each kind, from outside the workspace', async ({ vs }) => {
  const lighthouse = readdirSync(join(SAMPLES, 'homm5/bin/Geometries')).find((name) => name.startsWith('BCB3798D'));
  for (const [name, isExpected, least] of [
    ['pictures/spheres.ppm', isRed, 0.02],
    ['pictures/spheres.htex', isRed, 0.02],
    ['pictures/sun.dds', isOrange, 0.05],
    ['models/lighthouse.obj', isRed, 0.005],
    ['models/lighthouse.hmesh', isRed, 0.005],
    [`homm5/bin/Geometries/${lighthouse}`, isRed, 0.005],
    ['homm5/Maps/SingleMissions/Island/GroundTerrain.bin', isGreen, 0.03],
  ] as const) {
    const page = await vs.open(join(SAMPLES, name));
    expect(await page.getAttribute('body', 'data-state'), name).toBe('ready');
    await expect.poll(() => share(page, isExpected), { message: name }).toBeGreaterThan(least);
  }
});

test('split editors both follow the file', async ({ vs, folder }) => {
  writeFiles(folder, { 'a.ppm': flat(255, 0, 0) });
  await vs.open(join(folder, 'a.ppm'));
  await vs.command('workbench.action.splitEditor');
  writeFiles(folder, { 'a.ppm': flat(0, 0, 255) });
  for (const group of [0, 1]) {
    const area = vs.page.locator('.editor-group-container').nth(group);
    await expect
      .poll(async () => (await screenPixels(area)).share((r, g, b) => r + g === 0 && b === 255))
      .toBeGreaterThan(0.05);
  }
});

test('with thirty tabs open, the first still draws when it is shown again', async ({ vs, folder }) => {
  const paths = Array.from({ length: 30 }, (_, index) => join(folder, `${index}.ppm`));
  writeFiles(folder, Object.fromEntries(paths.map((_, index) => [`${index}.ppm`, flat(index * 8, 200, 0)])));
  for (const path of paths) await vs.command('vscode.open', { file: path }, { preview: false });
  const isFlat = (red: number) => (r: number, g: number, b: number) => r === red && g === 200 && b === 0;
  expect(await share(await vs.viewer({ fileName: '29.ppm' }), isFlat(232))).toBeGreaterThan(0.05);
  expect(await share(await vs.open(paths[0]), isFlat(0))).toBeGreaterThan(0.05);
  expect(await vs.inHost((vscode) => vscode.window.tabGroups.activeTabGroup.tabs.length)).toBe(30);
});

test('a model on another extension’s file system finds its material there', async ({ vs }) => {
  await vs.inHost(
    (vscode, files, { state }) => {
      const read = (uri) => files[uri.path] ?? Promise.reject(vscode.FileSystemError.FileNotFound(uri));
      state.provider = vscode.workspace.registerFileSystemProvider(
        'elsewhere',
        {
          onDidChangeFile: new vscode.EventEmitter().event,
          watch: () => ({ dispose() {} }),
          stat: async (uri) => ({ type: vscode.FileType.File, ctime: 0, mtime: 0, size: (await read(uri)).length }),
          readFile: async (uri) => Buffer.from(await read(uri)),
          readDirectory: () => [],
          ...Object.fromEntries(['createDirectory', 'writeFile', 'delete', 'rename'].map((name) => [name, () => {}])),
        },
        { isReadonly: true },
      );
      return vscode.commands.executeCommand('vscode.open', vscode.Uri.parse('elsewhere://host/models/a.obj'));
    },
    { '/models/a.obj': SQUARE, '/models/a.mtl': 'newmtl a\nmap_Kd a.ppm\n', '/models/a.ppm': flat(255, 0, 0) },
  );
  const page = await vs.viewer({ fileName: 'a.obj' });
  await expect.poll(() => share(page, isRed)).toBeGreaterThan(0.05);
  await vs.reset();
  await vs.inHost((_vscode, _, { state }) => void state.provider.dispose());
});

test('a git: URI shows the committed model, with its committed material', async ({ vs, folder }) => {
  writeFiles(folder, { 'a.obj': SQUARE, 'a.mtl': 'newmtl a\nKd 1 0 0\n' });
  const identity = ['-c', 'user.name=test', '-c', 'user.email=test@example.invalid', '-c', 'commit.gpgsign=false'];
  for (const step of [
    ['init', '-q'],
    ['add', '.'],
    ['commit', '-qm', 'red'],
  ])
    execFileSync('git', [...identity, ...step], { cwd: folder });
  writeFiles(folder, { 'a.mtl': 'newmtl a\nKd 0 1 0\n' });
  await vs.setSetting('git.enabled', true);
  try {
    await expect
      .poll(() => vs.inHost(async (vscode) => (await vscode.extensions.getExtension('vscode.git').activate()).enabled))
      .toBe(true);
    await vs.inHost(async (vscode, root) => {
      const git = vscode.extensions.getExtension('vscode.git').exports.getAPI(1);
      await git.openRepository(vscode.Uri.file(root));
      await vscode.commands.executeCommand('vscode.open', git.toGitUri(vscode.Uri.file(`${root}/a.obj`), 'HEAD'));
    }, folder);
    const page = await vs.viewer({ fileName: 'a.obj' });
    await expect.poll(() => share(page, isRed)).toBeGreaterThan(0.05);
  } finally {
    await vs.reset();
    await vs.setSetting('git.enabled', false);
  }
});

test(
  'in Restricted Mode references stay near, and a reload of the window restores the view',
  { timeout: 240_000 },
  async () => {
    const outside = tempFolder({ 'far.ppm': flat(255, 0, 0) });
    const folder = tempFolder({ 'a.obj': SQUARE, 'a.mtl': `newmtl a\nKd 1 1 1\nmap_Kd ${outside}/far.ppm\n` });
    cpSync(join(SAMPLES, 'pictures/spheres.ppm'), join(folder, 'spheres.ppm'));
    await Workbench.with({ folder, restricted: true, packages: inject('session').packages }, async (vs) => {
      expect(await vs.inHost((vscode) => vscode.workspace.isTrusted)).toBe(false);
      const model = await vs.open(join(folder, 'a.obj'));
      expect(await model.locator('.banner').textContent()).toContain('far.ppm');
      expect(await share(model, isRed)).toBeLessThan(0.01);

      const picture = await vs.open(join(folder, 'spheres.ppm'));
      const zoom = async (page: Frame) => Number(/(\d+)%/.exec(await page.getByRole('toolbar').innerText())[1]);
      await picture.locator('body').press('1');
      await expect.poll(() => zoom(picture)).toBe(100);
      const actualSize = await share(picture, isRed);
      await picture.locator('body').press('-');
      await expect.poll(() => share(picture, isRed)).toBeLessThan(actualSize * 0.9);
      const zoomed = await zoom(picture);

      await vs.reloadWindow();
      const restored = await vs.viewer({ fileName: 'spheres.ppm' });
      await expect.poll(() => zoom(restored)).toBe(zoomed);
      expect(await share(restored, isRed)).toBeGreaterThan(0);
      expect(await vs.reset()).toEqual([]);
    });
  },
);

test('with no folder open, a model draws with its textures, and the samples open', { timeout: 240_000 }, async () => {
  await Workbench.with({ folder: null, packages: inject('session').packages }, async (vs) => {
    expect(await vs.inHost((vscode) => vscode.workspace.workspaceFolders)).toBeUndefined();
    await vs.command('helio.openSamples', 'models/lighthouse.obj');
    const page = await vs.viewer({ fileName: 'lighthouse.obj' });
    await expect.poll(() => share(page, isRed)).toBeGreaterThan(0.005);
    expect(await vs.reset()).toEqual([]);
  });
});
