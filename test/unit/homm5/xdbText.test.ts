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
  expect((await jobs.problems(document, contextOf())).broken).toEqual([]);
  const { broken } = await jobs.problems(document, contextOf({ '/data.pak': zipOf({}) }, ['/data.pak']));
  expect(broken.map(({ message }) => message.split(' ')[0])).toEqual(['a.dds']);
});
