import { symlinkSync } from 'node:fs';
import { join } from 'pathe';
import { expect, test } from 'vitest';
import { importSource } from '../../../src/cook/importJob';
import { Reading } from '../../../src/cook/reading';
import { Snapshot } from '../../../src/cook/snapshot';
import { filesIn, ppm, TETRAHEDRON } from '../../support/cooking';
import { tempFolder, writeFiles } from '../../support/files';
import { cook, stateOf } from './cook';

test('an error in helio.json orphans no output', async () => {
  const folder = tempFolder({ 'helio.json': '{"out":"cooked"}', 'a.ppm': ppm(0) });
  await cook(folder);
  writeFiles(folder, { 'helio.json': '{"out":"cooked","compres":false}' });
  expect((await cook(folder)).outcomes).toEqual({ 'a.ppm': 'failed' });
  expect(await stateOf(folder, 'cooked/a.htex')).toContain('has an error');
});

test('a folder of outputs is checked and cooked against sources elsewhere', async () => {
  const folder = tempFolder({ 'assets/a.ppm': ppm(0), 'assets/b.ppm': ppm(1) });
  await cook(folder, { paths: ['assets'], out: join(folder, 'build'), flags: { compress: false } });
  writeFiles(folder, { 'assets/a.ppm': ppm(2) });
  const outcomes = async (check) => Object.values((await cook(folder, { paths: ['build'], check })).outcomes);
  expect(await outcomes(true)).toEqual(['outdated', 'unchanged']);
  expect(await outcomes(false)).toEqual(['cooked', 'unchanged']);
});

test('Restricted Mode writes through no link that leads outside', async () => {
  const [folder, outside] = [tempFolder({ 'helio.json': '{"out":"build/new"}', 'a.ppm': ppm(0) }), tempFolder()];
  symlinkSync(outside, join(folder, 'build'), 'junction');
  expect((await cook(folder, { confinedTo: [folder] })).outcomes).toEqual({ 'a.ppm': 'failed' });
  expect(filesIn(outside)).toEqual([]);
});

test('Restricted Mode takes no role from a library outside the workspace', async () => {
  const folder = tempFolder({ 'work/n.ppm': ppm(0), 'beside/m.mtl': 'newmtl a\nnorm ../work/n.ppm\n' });
  const isNormalMap = async (confinedTo?) =>
    (await cook(folder, { paths: ['work'], confinedTo })).results[0].options.normalMap;
  expect([await isNormalMap(), await isNormalMap([join(folder, 'work')])]).toEqual([true, false]);
});

test.skipIf(process.platform === 'win32').for([
  ['b.ppm', ppm(1), { 'a.ppm': 'cooked', 'b.ppm': 'failed' }],
  ['helio.json', '{}', { 'a.ppm': 'failed' }],
  ['a.htex', 'secret', { 'a.ppm': 'failed' }],
  ['a.htex.meta', '', { 'a.ppm': 'failed' }],
])('Restricted Mode reads no %s that is a link to outside', async ([name, content, outcomes]) => {
  const [folder, outside] = [tempFolder({ 'a.ppm': ppm(0) }), tempFolder({ [name]: content })];
  symlinkSync(join(outside, name), join(folder, name));
  expect((await cook(folder, { confinedTo: [folder] })).outcomes).toEqual(outcomes);
});

// Outside Windows, a local path with a doubled first slash has the form of a share's.
test.skipIf(process.platform === 'win32')('a model on a share is cooked with its library', async () => {
  const folder = tempFolder({ 'art/a.obj': `mtllib a.mtl\nusemtl m\n${TETRAHEDRON}`, 'art/a.mtl': 'newmtl m\n' });
  const job = { source: `/${folder}/art/a.obj`, outputStem: `${folder}/art/a`, options: {}, placement: {} };
  const snapshot = new Snapshot({});
  expect((await importSource(snapshot, job, new Reading(snapshot, job.source))).meta.dependencies).toMatchObject([
    { path: 'a.mtl' },
  ]);
});

test('a path in an archive is told to be extracted', async () => {
  const { diagnostics } = await cook(tempFolder({ 'some.pak': 'PK' }), { paths: ['some.pak/UI'] });
  expect(diagnostics).toMatchObject([{ message: expect.stringContaining('Extract them first') }]);
});
