import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { setImmediate } from 'node:timers/promises';
import { join } from 'pathe';
import { expect, test, vi } from 'vitest';
import { enclosingArchive } from '../../../src/extension/locations';
import { tempFolder } from '../../support/files';

vi.mock('vscode', () => ({}));

test('the disk is asked once in a turn whether a name is an archive or a folder', async () => {
  const archive = join(tempFolder(), 'data.pak');
  writeFileSync(archive, '');
  expect(enclosingArchive(`${archive}/a`)).toBe(archive);
  rmSync(archive);
  mkdirSync(archive);
  expect(enclosingArchive(`${archive}/b`)).toBe(archive);
  await setImmediate();
  expect(enclosingArchive(`${archive}/b`)).toBeUndefined();
});
