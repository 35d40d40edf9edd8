import { expect, test } from 'vitest';
import { openArchive } from '../../../src/formats/zip/archiveIndex';
import { type RowQuery, ROWS_PER_PAGE } from '../../../src/viewers/archive/messages';
import { ArchiveRows } from '../../../src/viewers/archive/rows';
import { memoryFiles } from '../../support/assets';
import { type Files, geometryFile, mapFiles, modelFiles, zipOf } from '../../support/homm5';

async function browse(members: Files) {
  const files = memoryFiles({ '/a.h5m': zipOf(members) });
  const browser = new ArchiveRows(files, await openArchive(files, '/a.h5m'));
  await browser.indexed;
  return async (query: Partial<RowQuery> = {}, page = 0) => {
    const { rows, total } = await browser.page({ search: '', expanded: {}, ...query, page });
    return {
      total,
      lines: rows.map(({ depth, label, count }) => `${' '.repeat(depth)}${label}${count ? ` ${count}` : ''}`),
    };
  };
}

test('maps come first, then models and the geometry that none of them names, then the files', async () => {
  const rows = await browse({ ...modelFiles(), ...mapFiles(), 'bin/Geometries/LONE': geometryFile(), '../out': '' });
  const expanded = { 'folder:bin/Geometries': false, 'folder:Characters/Sign': false, 'folder:Textures': false };
  expect((await rows({ expanded })).lines).toEqual([
    ...['Maps 1', ' Duel', 'Models 2', ' Sign', ' LONE', 'Files 10', ' bin/Geometries 2', ' Characters/Sign 3'],
    ...[
      ' MapObjects 1',
      '  Sign.(AdvMapStaticShared).xdb',
      ' Maps/Multiplayer/Duel 2',
      '  Duel.xdb',
      '  GroundTerrain.bin',
    ],
    ...[' Textures 2', 'Cannot be opened 1', ' ../out'],
  ]);
  expect((await rows({ search: 'RED *.dds' })).lines).toEqual(['Files 1', ' Red.dds']);
});

test('a large archive starts folded, and comes a page at a time', async () => {
  const rows = await browse(Object.fromEntries(Array.from({ length: 450 }, (_, index) => [`Text/${index}.txt`, ''])));
  expect((await rows()).lines).toEqual(['Files 450', ' Text 450']);
  const { total, lines } = await rows({ expanded: { 'folder:Text': true } }, 1);
  expect([total, lines.length, lines[0]]).toEqual([452, ROWS_PER_PAGE, `  ${ROWS_PER_PAGE - 2}.txt`]);
});
