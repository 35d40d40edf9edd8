import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { setImmediate } from 'node:timers/promises';
import { join } from 'pathe';
import { expect, test, vi } from 'vitest';
import { registerModelSearch } from '../../../src/homm5/extension/mod/modelSearch';
import { hostFiles } from '../../../src/extension/jobRunner';
import { enclosingArchive } from '../../../src/extension/locations';
import { mountedFiles } from '../../../src/worker/mountedFiles';
import { tempFolder } from '../../support/files';

vi.mock('vscode', () => ({ workspace: { onDidSaveTextDocument() {} } }));

test('the worker tells the host whether a name is an archive or a folder', async () => {
  const files = mountedFiles(async (method, params) => hostFiles[method](params));
  const archive = join(tempFolder(), 'data.pak');
  writeFileSync(archive, '');
  await files.stat(archive);
  expect(enclosingArchive(`${archive}/a`)).toBe(archive);
  rmSync(archive);
  mkdirSync(archive);
  await files.stat(archive);
  expect(enclosingArchive(`${archive}/b`)).toBeUndefined();
});

test.each([false, true])(
  'a bare geometry that regains the focus reloads only if its document is there: %s',
  async (isThere) => {
    const report = { format: { id: 'homm5-geometry' }, description: { data: { model: null } } };
    const editor = { report, reload: vi.fn() };
    const editors = { all: [editor], active: editor, onDidChange: (listener) => listener(editor) };
    registerModelSearch({ extension: { subscriptions: [] }, editors, jobs: { run: async () => isThere } });
    await setImmediate();
    expect(editor.reload).toHaveBeenCalledTimes(Number(isThere));
  },
);
