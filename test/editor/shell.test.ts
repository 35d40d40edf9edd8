import { join } from 'pathe';
import { expect } from 'vitest';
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
