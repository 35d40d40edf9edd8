import { existsSync, readFileSync } from 'node:fs';
import { join } from 'pathe';
import { expect, onTestFinished } from 'vitest';
import { plainZip } from '../../bench/inputs/archive';
import { writeFiles } from '../support/files';
import { GUID, mapFiles, modelFiles, under, zipOf } from '../support/homm5';
import { screenPixels } from './harness/pixels';
import { test } from './harness/test';
import type { Workbench } from './harness/workbench';

const MODEL = 'Characters/Sign/Sign.xdb';
const GAME_DATA = 'helio.homm5.gameData';

async function redShare(vs: Workbench, fileName: string) {
  const page = await vs.viewer({ fileName });
  return (await screenPixels(page.locator('.stage'))).share((r, g, b) => r > 90 && g < r / 3 && b < r / 3);
}

const activeTab = (vs: Workbench) =>
  vs.inHost((vscode) => String(Object(vscode.window.tabGroups.activeTabGroup.activeTab?.input).uri));

test('an archive shows maps and models first, and its members open in their viewers', async ({ vs, folder }) => {
  const archive = join(folder, 'Duel (1).h5m');
  writeFiles(folder, { 'Duel (1).h5m': zipOf({ ...modelFiles(), ...mapFiles(), '<img src=x>.txt': 'text' }) });
  let page = await vs.open(archive);
  const names = () => page.locator('.member .name').allTextContents();
  await expect.poll(async () => (await names()).slice(0, 5)).toEqual(['Maps', 'Duel', 'Models', 'Sign', 'Files']);
  expect(await names()).toContain('<img src=x>.txt');

  await page.locator('.member.model .name').dblclick();
  await expect.poll(() => redShare(vs, 'Sign.xdb')).toBeGreaterThan(0.02);

  page = await vs.open(archive);
  await page.locator('.member.map').getByRole('button', { name: 'Open' }).click();
  const map = await vs.viewer({ viewer: 'terrain' });
  expect(await map.getAttribute('body', 'data-state')).toBe('ready');
  await expect.poll(() => map.locator('body').textContent()).toMatch(/object/i);

  page = await vs.open(archive);
  await page.getByRole('listbox').press('ControlOrMeta+F');
  await vs.page.keyboard.type('RED dds');
  await expect.poll(names).toEqual(['Files', 'Red.dds']);
  await page.getByRole('searchbox').press('Enter');
  await expect.poll(() => redShare(vs, 'Red.dds')).toBeGreaterThan(0.02);
  expect(await activeTab(vs)).toMatch(/^helio-archive:.*Red\.dds$/);
});

test('a long listing scrolls to its end by keyboard, and follows the file', async ({ vs, folder }) => {
  const members = Array.from({ length: 5000 }, (_, index) => ({
    name: `Text/${index}.txt`,
    content: `text ${index}`,
    isStored: true,
  }));
  writeFiles(folder, { 'data.pak': plainZip(members) });
  const page = await vs.open(join(folder, 'data.pak'));
  const selected = () => page.locator('[aria-selected=true] .name').textContent();
  const list = page.getByRole('listbox');
  await list.press('End');
  await expect.poll(selected).toBe('Text');
  await list.press('ArrowRight');
  await page.getByText('3.txt', { exact: true }).waitFor();
  await list.press('End');
  await expect.poll(selected).toBe('4999.txt');
  expect(await page.getByRole('option').count()).toBeLessThan(100);

  await list.press('S');
  const shownText = () => vs.inHost((vscode) => vscode.window.visibleTextEditors.at(0)?.document.getText());
  await expect.poll(shownText).toBe('text 4999');
  writeFiles(folder, { 'data.pak': zipOf({ 'Text/4999.txt': 'changed' }) });
  await expect.poll(() => page.locator('.member .name').allTextContents()).toEqual(['Files', 'Text', '4999.txt']);
  expect(await selected()).toBe('4999.txt');
  await expect.poll(shownText).toBe('changed');
  const write = vs.inHost((vscode) =>
    vscode.workspace.fs.writeFile(vscode.window.visibleTextEditors[0].document.uri, new Uint8Array()),
  );
  await expect(write).rejects.toThrow(/read-?only|NoPermissions/i);
});

test('extracting asks before it replaces a file', async ({ vs, folder }) => {
  writeFiles(folder, { 'a.h5u': zipOf({ 'old.txt': 'theirs', 'new.txt': 'new' }), 'a/old.txt': 'mine' });
  const done = vs.command('helio.extract', { file: join(folder, 'a.h5u') });
  await vs.pick('Beside the archive');
  await vs.page.getByRole('button', { name: 'Keep Existing' }).click();
  await done;
  expect([readFileSync(join(folder, 'a/old.txt'), 'utf8'), existsSync(join(folder, 'a/new.txt'))]).toEqual([
    'mine',
    true,
  ]);
});

test('a geometry file gains its materials on return, once its model document is there', async ({ vs, folder }) => {
  const { [MODEL]: model, ...rest } = modelFiles();
  writeFiles(folder, rest);
  const page = await vs.open(join(folder, 'bin/Geometries', GUID));
  await page.getByRole('button', { name: 'Choose Game Folder' }).waitFor();
  await vs.command('workbench.action.keepEditor');
  writeFiles(folder, { [MODEL]: model });
  await vs.command('vscode.open', { file: join(folder, MODEL) });
  await vs.open(join(folder, 'bin/Geometries', GUID));
  await expect.poll(() => redShare(vs, GUID)).toBeGreaterThan(0.02);
});

test('a document in an archive has links, hovers, references and a lens that previews it', async ({ vs, folder }) => {
  writeFiles(folder, { 'mod.h5u': zipOf(modelFiles()) });
  const found = await vs.inHost(
    async (vscode, path) => {
      const uri = vscode.Uri.file(path).with({ scheme: 'helio-archive' });
      const { document } = await vscode.window.showTextDocument(uri);
      const run = <Result>(name: string, ...rest: unknown[]) =>
        vscode.commands.executeCommand<Result[]>(`vscode.execute${name}Provider`, uri, ...rest);
      const name = ({ path }: { path: string }) => path.split('/').at(-1);
      const links = await run<import('vscode').DocumentLink>('Link', 9);
      const hovers = await run<import('vscode').Hover>('Hover', new vscode.Position(2, 30));
      const references = await run<import('vscode').Location>('Reference', new vscode.Position(1, 2));
      return {
        language: document.languageId,
        links: links.map(({ target }) => `${target?.scheme}:${name(target!)}`),
        hover: hovers.flatMap(({ contents }) => contents.map((part) => Object(part).value)).join('\n'),
        references: references.map(({ uri }) => name(uri)),
      };
    },
    join(folder, 'mod.h5u', MODEL),
  );
  expect(found).toEqual({
    language: 'xml',
    links: ['helio-archive:Paint.(Material).xdb', 'helio-archive:Sign-geom.xdb'],
    hover: expect.stringMatching(/Red\.dds.*data:image\/png.*From \*\*mod\.h5u/s),
    references: ['Sign.(AdvMapStaticShared).xdb'],
  });
  await vs.page.getByRole('button', { name: 'Open Preview to the Side' }).waitFor();
  await vs.page.locator('.codelens-decoration a', { hasText: 'Preview Model' }).click();
  await expect.poll(() => redShare(vs, 'Sign.xdb')).toBeGreaterThan(0.02);
});

test('a broken link offers the game folder, and is a problem only once one is set', async ({ vs, folder }) => {
  const {
    'Characters/Sign/Paint.(Material).xdb': material,
    'Characters/Sign/Sign-geom.xdb': _,
    ...rest
  } = modelFiles();
  writeFiles(folder, {
    ...under('mod', rest),
    'game/data/data.pak': zipOf({ 'characters/sign/paint.(material).xdb': material }),
  });
  onTestFinished(() => vs.setSetting(GAME_DATA, undefined));
  const path = join(folder, 'mod', MODEL);
  const problems = () =>
    vs.inHost(
      (vscode, file) => vscode.languages.getDiagnostics(vscode.Uri.file(file)).map(({ message }) => message),
      path,
    );
  await vs.command('vscode.open', { file: path });
  // Not by Ctrl+click, as VS Code replaces the link's element when Ctrl goes down.
  await vs.page.locator('.detected-link', { hasText: 'Paint' }).first().click();
  await vs.command('editor.action.openLink');
  await vs.page.locator('.notification-list-item', { hasText: 'Paint.(Material).xdb was not found' }).first().waitFor();
  expect(await problems()).toEqual([]);

  await vs.setSetting(GAME_DATA, [join(folder, 'game')]);
  await expect.poll(problems).toEqual([expect.stringContaining('Sign-geom.xdb was not found')]);
  const shown = vs.command('helio.showCopies', { file: path }, 'Paint.(Material).xdb');
  await vs.pick('wins: the only copy');
  await shown;
  expect(await activeTab(vs)).toMatch(/^helio-archive:.*data\.pak/);
});
