import { join } from 'pathe';
import { expect } from 'vitest';
import { ppm, texturedTriangle } from '../support/cooking';
import { writeFiles } from '../support/files';
import { test } from './harness/test';

const FILES = {
  'm.obj': `${texturedTriangle('My Lib.mtl')}usemtl absent\nf -1/-1 1/1 2/9\n`,
  'my lib.mtl': 'newmtl other\n\nnewmtl skin\nKd 1 0.5 0\nmap_Kd -s 2 2 maps\\a b.ppm\n',
  'maps/a b.ppm': ppm(),
};

const linksOf = (vs, path) =>
  vs.inHost(async (vscode, file) => {
    const document = await vscode.workspace.openTextDocument(file);
    const links = await vscode.commands.executeCommand('vscode.executeLinkProvider', document.uri);
    return links.map(({ range, target }) => [document.getText(range), target.path.split('/').at(-1), target.fragment]);
  }, path);

const hoverText = (vs, path, line, column) =>
  vs.inHost(
    async (vscode, [file, ...place]) => {
      const hovers = await vscode.commands.executeCommand(
        'vscode.executeHoverProvider',
        vscode.Uri.file(file),
        new vscode.Position(...place),
      );
      return hovers.flatMap(({ contents }) => contents.map(({ value }) => value)).join('\n');
    },
    [path, line, column],
  );

test('libraries, materials and maps are links with previews', async ({ vs, folder }) => {
  writeFiles(folder, FILES);
  const [model, library] = [join(folder, 'm.obj'), join(folder, 'my lib.mtl')];
  expect(await linksOf(vs, model)).toEqual([
    ['My Lib.mtl', expect.stringMatching(/my lib/i), ''],
    ['skin', expect.stringMatching(/my lib/i), 'L3'],
  ]);
  expect(await linksOf(vs, library)).toEqual([['maps\\a b.ppm', 'a b.ppm', '']]);
  expect(await hoverText(vs, model, 0, 9)).toContain('2 materials');
  expect(await hoverText(vs, model, 7, 9)).toMatch(/#ff8000[^]*data:image\/png/);
  expect(await hoverText(vs, model, 9, 9)).toContain('No library of this model has');
  expect(await hoverText(vs, library, 4, 20)).toContain('data:image/png');
});

test('the text is highlighted, and a corner shows what it refers to in unsaved text', async ({ vs, folder }) => {
  writeFiles(folder, FILES);
  const model = join(folder, 'm.obj');
  await vs.command('helio.openAsText', { file: model });
  const classesOf = (text) =>
    vs.page
      .locator('.view-line')
      .filter({ hasText: text })
      .first()
      .locator('span[class^=mtk]')
      .evaluateAll((spans) => new Set(spans.map((span) => span.className)).size);
  await expect.poll(() => classesOf('1/1')).toBeGreaterThanOrEqual(4);

  expect(await hoverText(vs, model, 10, 3)).toMatch(/Position -1 = 3.*0 1 0.*line 4[^]*UV -1 = 3.*0 1.*line 7/);
  expect(await hoverText(vs, model, 10, 13)).toContain('Out of range: there are 3');
  await vs.inHost((vscode) =>
    vscode.window.activeTextEditor.edit((edit) => edit.insert(new vscode.Position(4, 0), 'v 7 8 9\n')),
  );
  expect(await hoverText(vs, model, 11, 3)).toMatch(/Position -1 = 4.*7 8 9/);
  await vs.command('workbench.action.revertAndCloseActiveEditor');
});
