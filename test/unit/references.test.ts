import { symlinkSync } from 'node:fs';
import { join } from 'pathe';
import { expect, test } from 'vitest';
import { disk } from '../../src/io/disk';
import { References } from '../../src/io/references';
import { memoryFiles } from '../support/assets';
import { tempFolder } from '../support/files';

test('a reference is found whatever its slashes and letter case', async () => {
  const references = new References(memoryFiles({ '/model/Maps/Wood.PNG': '' }));
  expect(await references.find('/model', '.\\maps\\wood.png')).toBe('/model/Maps/Wood.PNG');
  expect(await references.find('/model', 'maps')).toBeUndefined();
});

test.each([
  '\\\\server\\share\\a.png',
  '//server/share/a.png',
  '\\\\.\\pipe\\a',
  'https://example.invalid/a.png',
  'file:///a.png',
])('%s is refused without a look at the file system', async (name) => {
  const untouchable = new Proxy(disk, { get: () => expect.unreachable() });
  expect(await new References(untouchable).find('/model', name)).toBeUndefined();
});

test.skipIf(process.platform === 'win32')('a confined reference cannot leave by .. or by a link', async () => {
  const folder = tempFolder({ 'inside/a.png': '', 'secret.png': '' });
  const inside = join(folder, 'inside');
  symlinkSync(join(folder, 'secret.png'), join(inside, 'link.png'));
  const references = new References(disk, [inside]);
  expect(await references.find(inside, 'a.png')).toBe(join(inside, 'a.png'));
  expect(await references.find(inside, '../secret.png')).toBeUndefined();
  expect(await references.find(inside, 'link.png')).toBeUndefined();
});

test('a disk that takes any spelling gives its own', async () => {
  const spelt = (path: string) => path.replace(/\/maps/i, '/Maps').replace(/wood\.png/i, 'Wood.PNG');
  const { stat, ...files } = memoryFiles({ '/model/Maps/Wood.PNG': '' });
  const references = new References({
    ...files,
    stat: (path) => stat(spelt(path)),
    realPath: async (path) => spelt(path),
  });
  expect(await references.find('/model', 'maps/wood.png')).toBe('/model/Maps/Wood.PNG');
});

test('of two spellings the exact one wins', async () => {
  const references = new References(memoryFiles({ '/Maps/a.png': '', '/Maps/A.png': '' }));
  for (const name of ['a.png', 'A.png']) expect(await references.find('/', `maps/${name}`)).toBe(`/Maps/${name}`);
});
