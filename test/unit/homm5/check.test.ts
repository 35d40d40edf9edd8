import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { AssetError, UNEXPECTED } from '../../../src/asset/diagnostics';
import { checkMod } from '../../../src/homm5/mod/checkMod';
import { pathsToRecheck } from '../../../src/homm5/mod/checkReport';
import { modRoots } from '../../../src/homm5/mod/modRoots';
import { defaultContent, parseSchema } from '../../../src/homm5/xdb/schema';
import { formatFloat, printDocument } from '../../../src/homm5/xdb/write';
import { decodeText } from '../../../src/io/text';
import { memoryFiles, openPath, testContext } from '../../support/assets';
import { corpusPath, describeCorpus, readCorpus } from '../../support/corpus';
import { helio, tempFolder } from '../../support/files';
import { type Files, GUID, modelFiles, typesXml, under, zipOf } from '../../support/homm5';

const GAME = {
  '/game/data/data.pak': zipOf({ 'types.xml': typesXml(), 'textures/red.dds': '', 'Lost.xdb': '<Model/>' }),
};
const contextOf = (files: Files, gameData = ['/game']) =>
  testContext({ files: memoryFiles({ ...GAME, ...under('/w/mod', { ...modelFiles(), ...files }) }), gameData });

async function findings(files: Files, gameData?: string[]) {
  const result = await checkMod({ paths: ['/w'] }, contextOf(files, gameData));
  return result.files.flatMap(({ gamePath, findings }) =>
    findings.map(({ line, severity, message }) => `${gamePath}:${line} ${severity} ${message}`),
  );
}

describe('a planted mistake is found at its line', () => {
  const inline = '<Skin href="#n:inline(Material)" id="a"><Material/></Skin>';
  test.each([
    ['Hero', '<Level>10.5</Level>', 'error Level takes a whole number'],
    ['Hero', '<Luck>7,5</Luck>', 'error Luck takes a number'],
    ['Hero', '<Level>41</Level>', 'info Level is usually at most 40'],
    ['Hero', '<Level/><Level/>', 'warning Level is given twice'],
    ['Hero', '<Levle><Luck>x</Luck></Levle>', 'warning Hero has no element Levle'],
    ['Hero', '<level/>', 'warning Hero has no element level. Did you mean Level?'],
    ['Hero', '<Spell>SPELL_NEW</Spell>', 'warning Spell has no member'],
    ['Hero', '<Name>\ufffd</Name>', 'warning This is not UTF-8'],
    ['Hero', '<Level note="x"/>', 'warning The game knows no attribute note'],
    ['Hero', '<Skin>text</Skin>', 'warning Skin holds the stray text'],
    ['Hero', '<Home href="/Lost.xdb"/>', 'warning The reference should end in'],
    ['Hero', '<Home href="/Lost.xdb#xpointer(/Model)"/>', 'error Home takes a Shared, not a Model'],
    [
      'Hero',
      '<Skin href="/Lost.xdb#xpointer(/Material)"/>',
      'error The reference promises a Material, but Lost.xdb is a Model',
    ],
    ['Hero', '<Skin href="/Lost.xdb#xpointer(/Material"/>', 'error The reference ends in'],
    ['Hero', '<Skin href="Gone.xdb#xpointer(/Material)"/>', 'error Gone.xdb was not found'],
    ['Hero', '<Skin href="#xpointer(id(b)/Material)"/>', 'error No element has the id'],
    ['Hero', inline.replace(' id="a"', ''), 'error An inline object needs an id'],
    [
      'Hero',
      inline.replace('<Material/>', '<Material><Is2Sided>yes</Is2Sided></Material>'),
      'error Is2Sided takes true or false',
    ],
    ['Hero', '<Level>1</Luck>', 'error The XML is not well-formed'],
    [
      'Model',
      `<Materials>${inline.replaceAll('Skin', 'Item').repeat(2)}</Materials>`,
      'error The id “a” is already on line 2',
    ],
    [
      'Material',
      '<AlphaMode>AM_TRANSPARENCY</AlphaMode>',
      'error Alpha has no member “AM_TRANSPARENCY” in types.xml. Did you mean AM_TRANSPARENT?',
    ],
    ['Texture', '<DestName href="/Textures/Red.dds"/><Width>8</Width>', 'warning Width is 8, but Red.dds has 4'],
    [
      'Texture',
      '<DestName href="/Textures/Red.dds"/><Format>TF_DXT1</Format>',
      'info Format is TF_DXT1, but Red.dds has TF_8888',
    ],
    ['Texture', '<DestName href="/Textures/Red.xdb"/>', 'error Red.xdb cannot be read'],
    ['Geometry', `<uid>${GUID}</uid><NumMeshes>2</NumMeshes>`, 'warning NumMeshes is 2'],
    [
      'Geometry',
      `<uid>${GUID}</uid><MaterialQuantities><Item>3</Item></MaterialQuantities>`,
      'warning MaterialQuantities gives mesh 0 3',
    ],
    [
      'Geometry',
      `<uid>${GUID}</uid><Size><x>1</x><y>0</y><z>2</z></Size>`,
      'warning Size differs from the geometry file’s 1, 0, 1',
    ],
  ])('%s: %s', async (type, body, expected) => {
    expect(await findings({ 'a.xdb': `<${type}>\r\n${body}\r\n</${type}>` })).toEqual([
      expect.stringContaining(`a.xdb:2 ${expected}`),
    ]);
  });
});

test('what working mods do is quiet, and a new member of a roster is told once', async () => {
  const hero =
    '<Hero ObjectRecordID="4"><Luck>1e-007</Luck><Level/><Goal/><Name>text</Name><Skin/><Spell>SPELL_NEW</Spell></Hero>';
  const texts = { 'readme.txt': 'notes', 'Text/empty.txt': '', 'Text/a.txt': Buffer.from('\ufeffa', 'utf16le') };
  expect(await findings({ 'a.xdb': hero, 'b.xdb': hero, ...texts })).toEqual([expect.stringContaining('SPELL_NEW')]);
});

test('an unknown root, an empty document and a UTF-8 text are found, and missing files only with game data', async () => {
  const files = { 'a.xdb': '<Heor href="gone.txt"/>', 'b.xdb': '', 'Text/a.txt': 'UTF-8' };
  const heads = async (gameData?: string[]) =>
    (await findings(files, gameData)).map((line) => line.split(' ', 3).join(' '));
  expect(await heads()).toEqual([
    'a.xdb:1 error types.xml',
    'a.xdb:1 error gone.txt',
    'b.xdb:1 error The',
    'Text/a.txt:1 warning The',
  ]);
  expect(await heads([])).toEqual(['b.xdb:1 error The', 'Text/a.txt:1 warning The']);
});

test('helio info names the references of a document that lead nowhere', async () => {
  const { diagnostics } = await openPath(
    '/w/mod/a.xdb',
    contextOf({ 'a.xdb': '<Hero>\n<Name href="a.txt"/><SrcName href="a.mb"/></Hero>' }),
  );
  expect(diagnostics).toMatchObject([{ line: 2, message: expect.stringContaining('a.txt was not found') }]);
});

test('after a change only that document and those that refer to it are checked', async () => {
  const whole = await checkMod({ paths: ['/w'] }, contextOf({}));
  const paths = pathsToRecheck(whole, ['/w/mod/Textures/Red.xdb']);
  const { files } = await checkMod({ paths, earlier: whole }, contextOf({ 'Textures/Red.xdb': '<Model/>' }));
  expect(files.map(({ gamePath, findings }) => [gamePath, findings.length])).toEqual([
    ['Textures/Red.xdb', 0],
    ['Characters/Sign/Paint.(Material).xdb', 1],
  ]);
});

test('the command checks across roots and in archives, lists overrides, and fails on an error', () => {
  const { 'Textures/Red.xdb': texture, 'Textures/Red.dds': dds, ...rest } = modelFiles();
  const cwd = tempFolder({
    ...under('mod/a', rest),
    ...under('mod/b', { 'Textures/Red.xdb': texture, 'Textures/Red.dds': dds }),
    ...under('.', GAME),
    'half.h5u': zipOf(rest),
  });
  expect(helio(['check', 'mod', '--data', 'game', '--overrides'], { cwd })).toEqual({
    status: 0,
    stdout: 'mod/b/Textures/Red.dds overrides game/data/data.pak/textures/red.dds\n',
    stderr: 'Checked 5 documents: no problems. The mod overrides 1 file of the game.\n',
  });
  const { status, stdout } = helio(['check', 'half.h5u', '--data', 'game', '--json'], { cwd });
  const file = `${cwd}/half.h5u/Characters/Sign/Paint.(Material).xdb`;
  expect([status, JSON.parse(stdout)]).toEqual([1, { file, line: 3, severity: 'error', message: expect.any(String) }]);
});

test('a types.xml whose pointers lead anywhere, also in circles, is used or refused by name', async () => {
  const pointers = [...typesXml().matchAll(/<__ServerPtr>(.*?)</g)].map(([, pointer]) => pointer);
  const choices = fc.infiniteStream(fc.option(fc.constantFrom(...pointers), { freq: 2 }));
  const property = fc.asyncProperty(choices, async (stream) => {
    const types = typesXml()
      .replaceAll('<TypeName>', '<BaseType>none</BaseType><TypeName>')
      .replace(
        /<(Type|BaseType|RefType)>(?!TYPE_)(.*?)</g,
        (_, name, old) => `<${name}>${stream.next().value ?? old}<`,
      );
    const result = await checkMod({ paths: ['/w'] }, contextOf({ 'types.xml': types }));
    expect(JSON.stringify(result)).not.toContain(UNEXPECTED);
    try {
      parseSchema(types).classes.forEach((type) => defaultContent(type));
    } catch (error) {
      expect(error).toBeInstanceOf(AssetError);
    }
  });
  await fc.assert(property, { numRuns: 30, seed: 5 });
});

test('a folder named Maps far above a mod does not make its parent the root', async () => {
  const files = memoryFiles({ '/home/Maps/mod/a/Textures/a.xdb': '<A/>', '/home/Maps/mod/b/Text/a.txt': '' });
  expect(await modRoots(['/home/Maps/mod'], testContext({ files }))).toEqual(['/home/Maps/mod/a', '/home/Maps/mod/b']);
});

test.each([
  [1.5707964, '1.5708'],
  [1e-7, '1e-007'],
  [0.0001234567, '0.000123457'],
  [-1234567.5, '-1.23457e+006'],
  [-16777216, '-16777216'],
])('%d is written as %s', (value, text) => expect(formatFloat(value)).toBe(text));

describeCorpus('the real types.xml', () => {
  test('has the classes that its notes count, and their default documents pass', async () => {
    const types = readCorpus('homm5/types/types.xml');
    const { classes } = parseSchema(decodeText(types));
    expect(classes.size).toBe(286);
    const documents = [...classes.values()].map((type) => [
      `${type.name}.xdb`,
      printDocument(type.name, defaultContent(type)),
    ]);
    const found = await findings({ 'types.xml': types, ...Object.fromEntries(documents) }, []);
    expect(found.filter((line) => !line.includes(' info '))).toEqual([]);
  });

  test('finds no error in working mods and maps', async () => {
    const paths = ['data', 'mod', 'types', 'archives'].map((name) => corpusPath('homm5', name));
    const { files, documentCount } = await checkMod({ paths }, testContext());
    expect(documentCount).toBeGreaterThan(250);
    expect(files.flatMap(({ findings }) => findings).filter(({ severity }) => severity === 'error')).toEqual([]);
  });
});
