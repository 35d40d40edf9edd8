import { expect, test } from 'vitest';
import { openAsset } from '../../../src/catalog/open';
import { LinkedText } from '../../../src/homm5/xdbText/linkedText';
import { jobs } from '../../../src/homm5/xdbText/jobs';
import { memoryFiles, testContext } from '../../support/assets';
import {
  descriptor,
  type Files,
  GUID,
  mapFiles,
  mapObject,
  modelFiles,
  SIGN,
  typesXml,
  under,
  xml,
  zipOf,
} from '../../support/homm5';

function contextOf(more: Files = {}, gameData: string[] = []) {
  const context = testContext({ files: memoryFiles({ ...under('/mod', modelFiles()), ...more }), gameData });
  return { ...context, open: (path: string) => openAsset(path, context) };
}

test.each(['\n', '\r\n', '\r'])('a link covers exactly its href or uid, with the line end %j', (end) => {
  const lines = [
    '<Geometry>',
    `<!-- 𝄞 href="no" --><A x="1" href='a &amp; "b".xdb'/><B href=""/>`,
    '<uid>',
    `\t${GUID} `,
    '</uid></Geometry>',
  ];
  const text = new LinkedText(lines.join(end));
  const covered = text.links
    .map((link) => text.rangeOf(link))
    .map(({ start, end }) => lines[start.line].slice(start.character, end.character));
  expect(covered).toEqual(['a &amp; "b".xdb', GUID]);
  expect(text.links.map(({ href }) => href)).toMatchObject([
    { name: 'a & "b".xdb' },
    { name: `/bin/Geometries/${GUID}` },
  ]);
});

test('links lead to files, to inline children and to ids, in unsaved text too', async () => {
  const text = xml(`<Model>
<A href="#n:inline(Geometry)" id="g">
<Geometry><uid>${GUID}</uid></Geometry></A>
<B href="#xpointer(id(g)/Geometry)"/><C href="/textures/red.DDS"/><D href="gone.xdb"/></Model>`);
  const path = '/mod/Characters/New.xdb';
  expect((await jobs.links({ path, text }, contextOf())).targets).toEqual([
    { path, line: 4 },
    { path: `/mod/bin/Geometries/${GUID}` },
    { path, line: 4 },
    { path: '/mod/Textures/Red.dds' },
    null,
  ]);
});

test('a large descriptor’s targets are found on demand', async () => {
  const document = { path: '/mod/map.xdb', text: descriptor(Array.from({ length: 3000 }, () => mapObject(SIGN))) };
  const { ranges, targets } = await jobs.links(document, contextOf());
  expect([ranges.length / 4, targets.length]).toEqual([3001, 0]);
  const link = await jobs.linkAt(
    { ...document, position: { line: ranges[4000], character: ranges[4001] } },
    contextOf(),
  );
  expect(link?.target?.path).toBe('/mod/MapObjects/Sign.(AdvMapStaticShared).xdb');
});

test('a material is previewed by its texture, with the copies that lost', async () => {
  const context = contextOf({ '/data.pak': zipOf(modelFiles()) }, ['/data.pak']);
  const preview = await jobs.previewLink(
    { path: '/mod/Characters/Sign/Sign.xdb', position: { line: 2, character: 30 } },
    context,
  );
  expect(preview).toMatchObject({
    previewPath: '/mod/Textures/Red.dds',
    copies: [
      { root: '/mod', standing: expect.stringContaining('wins') },
      { root: '/data.pak', standing: expect.stringContaining('the game takes') },
    ],
  });
});

test('references to a document are found in its root and in the game data, and not those to a namesake', async () => {
  const namesake = xml('<Other href="Sign.(AdvMapStaticShared).xdb"/>');
  const more = {
    ...under('/mod', { ...mapFiles(), 'MapObjects/a.xdb': namesake, 'Else/b.xdb': namesake }),
    '/m.h5m': zipOf(mapFiles()),
  };
  const place = { path: '/mod/MapObjects/Sign.(AdvMapStaticShared).xdb', position: { line: 1, character: 2 } };
  const found = await jobs.references(place, contextOf(more, ['/m.h5m']));
  expect(found.map(({ path, ranges }) => `${path}:${ranges[0].start.line}`).sort()).toEqual([
    '/m.h5m/Maps/Multiplayer/Duel/Duel.xdb:4',
    '/mod/MapObjects/a.xdb:1',
    '/mod/Maps/Multiplayer/Duel/Duel.xdb:4',
  ]);
});

test('unresolved references are problems only with game data, and an artist’s source file never is', async () => {
  const document = { path: '/mod/a.xdb', text: xml('<A><SrcName href="a.tga"/><DestName href="a.dds"/></A>') };
  expect((await jobs.problems(document, contextOf())).problems).toEqual([]);
  const { problems } = await jobs.problems(document, contextOf({ '/data.pak': zipOf({}) }, ['/data.pak']));
  expect(problems.map(({ message }) => message.split(' ')[0])).toEqual(['a.dds']);
});

test('a game text is previewed without its markup', async () => {
  const text = Buffer.from('\ufeff<h1><color=red>Haste<br>\r\nby <value=percent>%, if 2 < 3', 'utf16le');
  const place = { path: '/mod/a.xdb', text: '<A href="a.txt"/>', position: { line: 0, character: 10 } };
  expect((await jobs.previewLink(place, contextOf({ '/mod/a.txt': text })))?.excerpt).toBe(
    'Haste\nby {percent}%, if 2 < 3',
  );
});

const withTypes = () => contextOf({ '/mod/types.xml': typesXml(), '/mod/Text/a.txt': '', '/mod/Text/Game/b.txt': '' });
/** The cursor is at the bar. */
const typed = (text: string) => ({ path: '/mod/new.xdb', text: text.replace('|', ''), offset: text.indexOf('|') });

test.each([
  ['<Hero><Level>1</Level>\n<|\n<Spell/><Name/></Hero>', 1, ['<Luck>0</Luck>', '<Home href=""/>', '<Skin href=""/>']],
  ['<Hero><!-- <Skin> --><Spell>SP|</Spell>', 2, ['SPELL_NONE', 'SPELL_HASTE']],
  ['<Hero><Skin href="#n:inline(Material)" id="a"><Material><Is2Sided>|', 0, ['true', 'false']],
  ['<Model><Materials><Item/>|</Materials></Model>', 0, ['<Item href=""/>']],
  ['<Hero><Home href="|"/></Hero>', 0, [SIGN]],
  ['<Hero><Skin href="sign pai|', 8, ['/Characters/Sign/Paint.(Material).xdb#xpointer(/Material)']],
  ['<Hero><Name href="/Text/a|"/></Hero>', 1, ['Game/', 'a.txt']],
  ['<Hero><!-- <| --></Hero>', undefined, undefined],
  ['<Hero><Notes><|', undefined, undefined],
])('%j is completed', async (text, before, texts) => {
  const context = withTypes();
  await jobs.hasGainedModel(`/mod/bin/Geometries/${GUID}`, context); // Waits for the index.
  const found = await jobs.completions(typed(text), context);
  expect([found?.before, found?.items.map((item) => item.text)]).toEqual([before, texts]);
});

test.each(['<Hero><Le|vel>3</Level></Hero>', '<Hero><Level>3</Le|vel></Hero>'])('%s is explained', async (text) => {
  const field = { type: 'whole number', description: 'Starts at one', default: '1', min: 1, max: 40 };
  expect(await jobs.fieldAt(typed(text), withTypes())).toMatchObject(field);
});

test.each([
  ['Textures/Red.dds', 'Textures/R&D.dds', ['Textures/Red.xdb R&amp;D.dds']],
  ['Textures', 'Art/Textures', ['Characters/Sign/Paint.(Material).xdb /Art/Textures/Red.xdb#xpointer(/Texture)']],
  [
    'Textures/Red.xdb',
    'UI/Red.xdb',
    ['Characters/Sign/Paint.(Material).xdb /UI/Red.xdb#xpointer(/Texture)', 'Textures/Red.xdb /Textures/Red.dds'],
  ],
  ['Textures/Red.dds', 'Textures/RED.dds', []],
])('moving %s to %s keeps the references whole', async (from, to, expected) => {
  const edits = await jobs.hrefEdits({ moves: [{ from: `/mod/${from}`, to: `/mod/${to}` }], unsaved: [] }, contextOf());
  expect(edits.map(({ path, text }) => `${path.slice('/mod/'.length)} ${text}`).sort()).toEqual(expected);
});
