import { existsSync, readFileSync } from 'node:fs';
import { join } from 'pathe';
import { expect, onTestFinished } from 'vitest';
import { writeFiles } from '../support/files';
import { type Files, modelFiles, typesXml, under, xml, zipOf } from '../support/homm5';
import { test } from './harness/test';
import type { Workbench } from './harness/workbench';

const GAME_DATA = 'helio.homm5.gameData';
const MATERIAL = 'Characters/Sign/Paint.(Material).xdb';

async function withGame(vs: Workbench, folder: string, mod: Files) {
  writeFiles(folder, {
    ...under('mod', mod),
    'game/data/data.pak': zipOf({ ...modelFiles(), 'types.xml': typesXml() }),
  });
  onTestFinished(() => vs.setSetting(GAME_DATA, undefined));
  await vs.setSetting(GAME_DATA, [join(folder, 'game')]);
}

const problemsOf = (vs: Workbench, path: string) =>
  vs.inHost(
    (vscode, file) => vscode.languages.getDiagnostics(vscode.Uri.file(file)).map(({ message }) => message),
    path,
  );

test('Check Mod fills Problems, follows a change, and shows an override beside the game’s copy', async ({
  vs,
  folder,
}) => {
  const material = xml('<Material><Texture href="/Textures/New.xdb#xpointer(/Texture)"/></Material>');
  await withGame(vs, folder, { [`a/${MATERIAL}`]: material, 'b/Textures/Other.xdb': xml('<Texture/>') });
  const problems = () => problemsOf(vs, join(folder, 'mod/a', MATERIAL));
  await vs.command('helio.checkMod', { file: join(folder, 'mod') });
  expect(await problems()).toEqual([expect.stringContaining('New.xdb was not found')]);
  const shown = vs.command('helio.showOverrides');
  await vs.pick('Paint.(Material).xdb');
  await shown;
  await vs.page.locator('.tab', { hasText: 'game ↔ mod' }).waitFor();
  await vs.command('workbench.action.closeAllEditors');
  await vs.inHost(
    (vscode, file) => {
      const edit = new vscode.WorkspaceEdit();
      edit.createFile(vscode.Uri.file(file), { contents: Buffer.from('<Texture/>') });
      return vscode.workspace.applyEdit(edit);
    },
    join(folder, 'mod/b/Textures/New.xdb'),
  );
  await expect.poll(problems).toEqual([]);
});

test('a document is completed and checked as it is typed, and its references follow a rename', async ({
  vs,
  folder,
}) => {
  await withGame(vs, folder, { ...modelFiles(), 'Hero.xdb': '<Hero>\n\n</Hero>' });
  const path = join(folder, 'mod/Hero.xdb');
  await vs.command('vscode.open', { file: path });
  await vs.command('cursorDown');
  const accept = async (typed: string, label: string) => {
    await vs.page.keyboard.type(typed);
    await vs.page.locator('.suggest-widget .monaco-list-row.focused', { hasText: label }).waitFor();
    await vs.page.keyboard.press('Enter');
  };
  const text = () => vs.inHost((vscode) => vscode.window.activeTextEditor?.document.getText());
  await accept('<Sk', 'Skin');
  await accept('', 'Paint.(Material).xdb');
  await expect.poll(text).toBe(`<Hero>\n<Skin href="/${MATERIAL}#xpointer(/Material)"/>\n</Hero>`);
  await vs.page.keyboard.press('End');
  await accept('<Lev', 'Level');
  await vs.page.keyboard.type('1.5');
  await expect.poll(() => problemsOf(vs, path)).toEqual([expect.stringContaining('Level takes a whole number')]);

  const renamed = vs.inHost(
    (vscode, [from, to]) => {
      const edit = new vscode.WorkspaceEdit();
      edit.renameFile(vscode.Uri.file(from), vscode.Uri.file(to));
      return vscode.workspace.applyEdit(edit);
    },
    [join(folder, 'mod', MATERIAL), join(folder, 'mod/Textures/Paint.xdb')],
  );
  await vs.page.getByRole('button', { name: 'OK', exact: true }).click();
  await renamed;
  await expect.poll(text).toContain('<Skin href="/Textures/Paint.xdb#xpointer(/Material)"/>');
  // A document that the rename edited gets its tab only later, so neither Save All nor the clean-up would reach it.
  const saved = await vs.inHost(async (vscode) => {
    const edited = vscode.workspace.textDocuments.filter(({ isDirty }) => isDirty);
    for (const document of edited) await document.save();
    return edited.map(({ uri }) => uri.path.split('/').at(-1)).sort();
  });
  expect(saved).toEqual(['Hero.xdb', 'Sign.xdb']);
  expect(readFileSync(join(folder, 'mod/Characters/Sign/Sign.xdb'), 'utf8')).toContain('"/Textures/Paint.xdb#');
});

test('a game’s texture is replaced in the mod, shown against its source, and packed into UserMODs', async ({
  vs,
  folder,
}) => {
  await withGame(vs, folder, { 'MapObjects/a.xdb': xml('<Hero/>') });
  writeFiles(folder, { 'blue.ppm': 'P3 1 1 255 0 0 255\n' });
  const replaced = vs.inHost(
    (vscode, [target, source]) =>
      vscode.commands.executeCommand(
        'helio.replaceWith',
        vscode.Uri.file(target).with({ scheme: 'helio-archive' }),
        vscode.Uri.file(source),
      ),
    [join(folder, 'game/data/data.pak/Textures/Red.dds'), join(folder, 'blue.ppm')],
  );
  await vs.pick(join(folder, 'mod'));
  await replaced;
  expect([...readFileSync(join(folder, 'mod/Textures/Red.dds')).subarray(128)]).toEqual([0, 0, 255, 255]);
  await (await vs.viewer({ fileName: 'Red.dds' })).getByText('blue.ppm').first().waitFor();

  const packed = vs.command('helio.packMod', { file: join(folder, 'mod') });
  await vs.pick('UserMODs');
  await packed;
  expect(existsSync(join(folder, 'game/UserMODs/mod.h5u'))).toBe(true);
  expect(await vs.notifications()).toContain('Left out: Red.dds.meta');
});
