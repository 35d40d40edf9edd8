import { cpSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'pathe';
import { expect, test } from 'vitest';
import { Stroke } from '../../../src/homm5/brushes/stroke';
import { undoing } from '../../../src/homm5/mapEditor/edit';
import { jobs } from '../../../src/homm5/mapEditor/jobs';
import type { Command } from '../../../src/homm5/mapEditor/messages';
import { blankTerrain } from '../../../src/homm5/mapEditor/newMap';
import { readPalette } from '../../../src/homm5/mapEditor/palette';
import { startFaults } from '../../../src/homm5/mapEditor/players';
import { MapSession } from '../../../src/homm5/mapEditor/session';
import { parseTerrain } from '../../../src/homm5/terrain/parse';
import { defaultContent, parseSchema } from '../../../src/homm5/xdb/schema';
import { printDocument } from '../../../src/homm5/xdb/write';
import { parseXml, type XmlElement } from '../../../src/homm5/xdb/xml';
import { disk } from '../../../src/io/disk';
import { openPath, testContext } from '../../support/assets';
import { corpusPath, describeCorpus } from '../../support/corpus';
import { helio, tempFolder } from '../../support/files';
import { type Files, modelFiles, SIGN, xml, zipOf } from '../../support/homm5';
import { tilePath } from '../../support/terrains';

const FOLDER = 'Maps/Multiplayer/Duel';
const TOWN = '/MapObjects/Haven.xdb#xpointer(/AdvMapTownShared)';
const HERE = { x: 5, y: 6, rotation: 0, floor: 'surface' } as const;

/** As a person might leave it: a byte-order mark, CRLF, comments, odd quotes and an element that no game has. */
const DESCRIPTOR = `\uFEFF<?xml version="1.0" encoding="UTF-8"?>
<AdvMapDesc>
	<objects>
		<!-- The capital, <Item> and all -->
		<Item href="#n:inline(AdvMapTown)" id='capital'>
			<AdvMapTown ObjectRecordID="7">
				<Pos>
					<x>3.50</x>
					<y>4</y>
					<z>0</z>
				</Pos>
				<Rot>6.28319</Rot>
				<Floor>0</Floor>
				<Name>Ёлка &amp; Co</Name>
				<Shared href="${TOWN}"/>
				<PlayerID>PLAYER_1</PlayerID>
				<Mine>7</Mine>
				<GarrisonHero href="#n:inline(AdvMapHero)" id="guard">
					<AdvMapHero>
						<Name>Guard</Name>
					</AdvMapHero>
				</GarrisonHero>
			</AdvMapTown>
		</Item>
		<Item href="#n:inline(AdvMapDwelling)" id="hut">
			<AdvMapDwelling><Pos><x>9</x><y>9</y></Pos><LinkToTown href="#xpointer(id(capital)/AdvMapTown)"/></AdvMapDwelling>
		</Item>
	</objects>
	<tiles>
		<Item href="${tilePath('Grass/Grass')}"/>
	</tiles>
	<GroundTerrainFileName href="GroundTerrain.bin"/>
	<players>
		<Item>
			<MainHero href="#xpointer(id(guard)/AdvMapHero)"/>
		</Item>
	</players>
	<Objectives><Item><Parameters><Item>Ёлка &amp; Co</Item></Parameters></Item></Objectives>
</AdvMapDesc>
`.replaceAll('\n', '\r\n');

const mapFolder = (more: Files = {}) =>
  tempFolder({
    [`${FOLDER}/map.xdb`]: DESCRIPTOR,
    [`${FOLDER}/GroundTerrain.bin`]: blankTerrain(12, 'surface'),
    ...more,
  });

async function edited(path = join(mapFolder(), FOLDER, 'map.xdb'), context = testContext()) {
  const session = await MapSession.open(path, context);
  const edits = [];
  const text = (file = 'descriptor') => Buffer.from(session.document.serialise()[file].bytes).toString();
  return {
    session,
    text,
    async perform(command: Command) {
      const { edit, outcome } = await session.perform(command);
      if (edit) edits.push(edit);
      return outcome;
    },
    async expectAllUndone() {
      for (const edit of edits.toReversed()) await session.apply(undoing(edit));
      for (const { path: file, bytes } of Object.values(session.document.serialise()))
        expect(Buffer.compare(bytes, readFileSync(file)), file).toBe(0);
    },
  };
}

test('the light follows an edit of its reference, and the undoing of that', async () => {
  const color = (name: string) => `<${name}><x>0.25</x><y>0.25</y><z>0.25</z></${name}>`;
  const folder = mapFolder({
    [`${FOLDER}/map.xdb`]: DESCRIPTOR.replace('<tiles>', '<AmbientLight href=""/><tiles>'),
    [`${FOLDER}/Day.xdb`]: xml(`<AmbientLight>${color('LightColor')}${color('AmbientColor')}</AmbientLight>`),
  });
  const map = await edited(join(folder, FOLDER, 'map.xdb'));
  const { lights } = await map.perform({ kind: 'setField', target: 'map', path: ['AmbientLight'], value: 'Day.xdb' });
  expect(lights.surface.lit).toEqual([1, 1, 1]);
  await map.expectAllUndone();
  expect(map.session.lights).toEqual({});
});

test('a move changes only the values that differ', async () => {
  const map = await edited();
  const { objects } = await map.perform({ kind: 'move', moves: [[0, { ...HERE, x: 3.5, rotation: 6.28319 }]] });
  expect(objects).toMatchObject([[0, { position: [3.5, 6, 0] }]]);
  expect(map.text()).toBe(DESCRIPTOR.replace('<y>4<', '<y>6<'));

  await map.perform({ kind: 'move', moves: [[1, { ...HERE, rotation: -Math.PI / 2, floor: 'underground' }]] });
  expect(map.session.objects[1]).toMatchObject({ position: [5, 6, 0], rotation: 4.71239, floor: 'underground' });
  await map.expectAllUndone();
});

test('deleting keeps the comment, empties references by id, and warns of scripts and objectives', async () => {
  const map = await edited(join(mapFolder({ [`${FOLDER}/Script.lua`]: 'Kill("Guard")' }), FOLDER, 'map.xdb'));
  const { warning } = await map.perform({ kind: 'delete', indices: [0] });
  expect(warning).toBe('“Ёлка & Co” is still named by an objective. “Guard” is still named by Script.lua.');
  expect(map.text()).toBe(
    DESCRIPTOR.replace(/\r\n\t\t<Item href[^>]*capital.*?<\/Item>/s, '').replace(/ href="#xpointer[^"]*"/g, ''),
  );
  await map.expectAllUndone();
});

test('a copy has ids of its own and no names, and its references follow', async () => {
  const map = await edited();
  const text = DESCRIPTOR.slice(DESCRIPTOR.indexOf('\t\t<Item href'), DESCRIPTOR.indexOf('\t</objects>'));
  const { objects } = await map.perform({ kind: 'paste', text, ...HERE });
  expect(objects).toMatchObject([
    [2, { position: [4.5, 6, 0] }],
    [3, { position: [10, 11, 0] }],
  ]);
  const copies = map.session.document.textOf(2) + map.session.document.textOf(3);
  const ids = [...copies.matchAll(/ id="(item_[\dA-F-]{36})"/g)].map(([, id]) => id);
  expect(new Set(ids).size).toBe(3);
  expect(copies).toContain(`id(${ids[0]})/AdvMapTown`);
  expect(copies).not.toMatch(/ObjectRecordID|<Name>|[^\r]\n/);
  expect(parseXml(map.text()).fault).toBeUndefined();
  await expect(map.perform({ kind: 'paste', text: 'hello <b>', ...HERE })).rejects.toThrow('holds no map objects');
  await map.expectAllUndone();
});

test('an object that is cut and pasted keeps its names, and an unreadable script costs no undo step', async () => {
  const path = join(mapFolder({ [`${FOLDER}/Script.lua`]: '' }), FOLDER, 'map.xdb');
  const files = { ...disk };
  const map = await edited(path, { ...testContext(), files });
  const text = map.session.document.textOf(0);
  files.list = () => Promise.reject(new Error('locked'));
  expect((await map.perform({ kind: 'delete', indices: [0] })).warning).toContain('could not be read');
  files.list = disk.list;
  await map.perform({ kind: 'paste', text, ...HERE });
  expect(map.session.document.textOf(2)).toMatch(/<Name>Ёлка &amp; Co<.*<Name>Guard</s);
  await map.expectAllUndone();
});

test('without types.xml, scenery gets its own fields and another object those of one of its type', async () => {
  const map = await edited();
  await map.perform({ kind: 'place', href: SIGN, at: HERE });
  expect(map.session.document.textOf(2).replace(/\s|id="[^"]*"/g, '')).toBe(
    `<Itemhref="#n:inline(AdvMapStatic)"><AdvMapStatic><Pos><x>5</x><y>6</y><z>0</z></Pos><Rot>0</Rot><Floor>0</Floor><Name/><CombatScript/><pointLights/><Sharedhref="${SIGN}"/><IsRemovable>false</IsRemovable><TerrainAligned>false</TerrainAligned><ScalePercent>100</ScalePercent></AdvMapStatic></Item>`,
  );
  await map.perform({ kind: 'place', href: TOWN.replace('Haven', 'Inferno'), at: HERE });
  expect(map.session.objects[3]).toMatchObject({ type: 'AdvMapTown', name: 'Inferno', position: [5, 6, 0] });
  expect(map.session.document.textOf(3)).toContain('\r\n\t\t\t\t<Mine>7</Mine>');
  await map.expectAllUndone();
});

test('a field takes only a value of its kind, and text stays text', async () => {
  const map = await edited();
  const set = (path, value: string) => map.perform({ kind: 'setField', target: 0, path, value });
  await expect(set(['Mine'], 'many')).rejects.toThrow('Mine must be a number');
  await expect(set(['PlayerID'], 'PLAYER_9')).rejects.toThrow('one of its list');
  await expect(set(['Mine'], '10,000')).rejects.toThrow('without a comma');
  await set(['Mine'], '7,5');
  expect((await set(['Name'], '</Name>')).warning).toContain('an objective');
  expect(map.text()).toBe(DESCRIPTOR.replace('>7<', '>7.5<').replace('Ёлка &amp; Co', '&lt;/Name&gt;'));
  await map.expectAllUndone();
});

test('a reference gets its type from the file, and one to the wrong kind of document is refused', async () => {
  const root = mapFolder({ ...modelFiles(), 'MapObjects/Inferno.xdb': xml('<AdvMapTownShared/>') });
  const map = await edited(join(root, FOLDER, 'map.xdb'));
  const set = (value: string) => map.perform({ kind: 'setField', target: 0, path: ['Shared'], value });
  await expect(set(SIGN)).rejects.toThrow('AdvMapTownShared, not AdvMapStaticShared');
  await expect(set('GroundTerrain.bin')).rejects.toThrow('is none');
  for (const value of ['', '#n:inline(AdvMapTownShared)']) await expect(set(value)).rejects.toThrow('must name a file');
  const { warning, objects } = await set('\\MapObjects\\Inferno.xdb');
  expect([warning, objects.length]).toEqual([undefined, 1]);
  expect(map.text()).toBe(DESCRIPTOR.replace('Haven', 'Inferno'));
  expect((await set('/A "&" B.xdb')).warning).toContain('was not found');
  expect(map.text()).toBe(DESCRIPTOR.replace('/MapObjects/Haven', '/A &quot;&amp;&quot; B'));
  await map.expectAllUndone();
});

test('without types.xml a list grows by a copy of its last item, and the players stay as many as they are', async () => {
  const map = await edited();
  const path = ['Objectives', 0, 'Parameters'];
  await map.perform({ kind: 'addItem', target: 'map', path });
  await map.perform({ kind: 'setField', target: 'map', path: [...path, 1], value: 'Second' });
  await map.perform({ kind: 'removeItem', target: 'map', path: [...path, 0] });
  expect(map.text()).toMatch(/<Parameters>\s*<Item>Second<\/Item><\/Parameters>/);
  await expect(map.perform({ kind: 'addItem', target: 'map', path: ['players'] })).rejects.toThrow('no more items');
  for (const item of [
    ['players', 0],
    [...path, 1],
  ])
    await expect(map.perform({ kind: 'removeItem', target: 'map', path: item })).rejects.toThrow('cannot be removed');
  await map.expectAllUndone();
});

test('a tile that comes or goes takes its entry in the descriptor along', async () => {
  const map = await edited();
  const page = (await edited()).session.document;
  const paint = async (name: string, size: number) => {
    const brush = { tool: 'tile', shape: 'square', size, strength: 1, layer: { path: tilePath(name) } } as const;
    const stroke = new Stroke(page.floors.surface, brush, HERE);
    stroke.moveTo(HERE);
    await map.perform({ kind: 'stroke', change: stroke.draft.finish(map.session.document.states.surface) });
  };
  await paint('Snow/Snow', 3);
  expect(map.text()).toBe(
    DESCRIPTOR.replace('\t</tiles>', `\t\t<Item href="${tilePath('Snow/Snow')}"/>\r\n\t</tiles>`),
  );
  await paint('Grass/Grass', 7);
  expect(map.text()).toBe(DESCRIPTOR);
  await map.expectAllUndone();
});

test('a save writes only what differs, never over another program’s change, and all or nothing', async () => {
  const folder = join(mapFolder(), FOLDER);
  const [path, terrain] = ['map.xdb', 'GroundTerrain.bin'].map((name) => join(folder, name));
  const context = testContext();
  const { digests: known } = await jobs.load(path, context);
  await jobs.perform({ path, command: { kind: 'move', moves: [[0, HERE]] } });

  writeFileSync(terrain, blankTerrain(13, 'surface'));
  const { changed, digests } = await jobs.save({ path, known }, context);
  expect([changed, readFileSync(path, 'utf8')]).toEqual([[terrain], DESCRIPTOR]);

  const full = {
    ...disk,
    stage: (file, content) => (file === terrain ? Promise.reject(new Error('full')) : disk.stage(file, content)),
  };
  await expect(jobs.save({ path, known: digests }, { ...context, files: full })).rejects.toThrow('full');
  expect([readdirSync(folder).sort(), readFileSync(path, 'utf8')]).toEqual([
    ['GroundTerrain.bin', 'map.xdb'],
    DESCRIPTOR,
  ]);

  writeFileSync(terrain, blankTerrain(12, 'surface'));
  const { ino } = statSync(terrain);
  expect((await jobs.save({ path, known }, context)).changed).toEqual([]);
  expect([statSync(terrain).ino, readFileSync(path, 'utf8').includes('<x>5</x>')]).toEqual([ino, true]);

  writeFileSync(terrain, blankTerrain(13, 'surface'));
  const own = { ...(await jobs.check({ path, known }, context)).digests, [terrain]: known[terrain] };
  await jobs.save({ path, known: { ...own, [terrain]: digests[terrain] }, own }, context);
  expect(readdirSync(folder).sort()).toEqual(['GroundTerrain.bin', 'GroundTerrain.bin.1.bak', 'map.xdb']);
  expect(Buffer.compare(readFileSync(`${terrain}.1.bak`), blankTerrain(13, 'surface'))).toBe(0);
});

test('Save As copies the map’s folder with the edits, and replaces none of another map’s files', async () => {
  const root = mapFolder({ [`${FOLDER}/Texts/name.txt`]: 'Duel', 'Other/GroundTerrain.bin': 'theirs' });
  const [path, context] = [join(root, FOLDER, 'map.xdb'), testContext()];
  await jobs.load(path, context);
  await jobs.perform({ path, command: { kind: 'delete', indices: [1] } });
  await expect(jobs.saveAs({ path, target: join(root, 'Other/map.xdb') }, context)).rejects.toThrow('already has');
  const link = join(root, FOLDER, 'notes.txt');
  symlinkSync(join(root, 'Other/GroundTerrain.bin'), link);
  expect(await jobs.saveAs({ path, target: join(root, 'Copy/map.xdb') }, context)).toEqual([link]);
  expect(readFileSync(join(root, 'Copy/Texts/name.txt'), 'utf8')).toBe('Duel');
  expect((await openPath(join(root, 'Copy/map.xdb'))).asset).toMatchObject({ objects: { length: 1 }, tilesX: 12 });
  expect(readFileSync(path, 'utf8')).toBe(DESCRIPTOR);
});

test.each([
  ['in a code page', Buffer.from('<AdvMapDesc>\n<!-- \xE9 -->\n</AdvMapDesc>', 'latin1'), 'not UTF-8'],
  ['that is cut off', DESCRIPTOR.slice(0, 400), 'not well-formed'],
  ['whose terrain lies elsewhere', DESCRIPTOR.replace('"GroundTerrain', '"../GroundTerrain'), 'outside its folder'],
])('a descriptor %s is not edited, with the cause', async (_, content, cause) => {
  const root = mapFolder({
    [`${FOLDER}/map.xdb`]: content,
    'Maps/Multiplayer/GroundTerrain.bin': blankTerrain(12, 'surface'),
  });
  await expect(edited(join(root, FOLDER, 'map.xdb'))).rejects.toThrow(cause);
});

test('the palette has the game’s links and groups, what the mod adds and what the map uses', async () => {
  const link = (body: string) => xml(`<AdvMapObjectLink>${body}</AdvMapObjectLink>`);
  const shared = (name: string) => `/MapObjects/${name}.xdb#xpointer(/AdvMapStaticShared)`;
  const game = tempFolder({
    'data.pak': zipOf({
      'MapObjects/_(AdvMapObjectLink)/Trees/Oak.xdb': link(`<Link href="${shared('Oak')}"/>`),
      'MapObjects/_(AdvMapObjectLink)/Trees/Any.xdb': link(
        '<RndGroup href="/MapObjects/Group.xdb#xpointer(/AdvMapSharedGroup)"/>',
      ),
      'MapObjects/_(AdvMapObjectLink)/Test.xdb': link(
        `<Link href="${shared('Test')}"/><HideInEditor>true</HideInEditor>`,
      ),
      'MapObjects/Group.xdb': xml(
        '<AdvMapSharedGroup><links><Item href="Elm.xdb#xpointer(/AdvMapStaticShared)"/></links></AdvMapSharedGroup>',
      ),
      'MapObjects/Test.xdb': xml('<AdvMapStaticShared/>'),
      'MapObjects/_(AdvMapTile)/Snow/Ice.xdb': xml('<AdvMapTile><Priority>9</Priority></AdvMapTile>'),
    }),
  });
  const { session } = await edited(join(mapFolder(modelFiles()), FOLDER, 'map.xdb'), testContext({ gameData: [game] }));
  const { tiles, objects } = await readPalette(session);
  expect(tiles.find(({ path }) => path === tilePath('Snow/Ice')).tile.priority).toBe(9);
  expect(objects.map(({ folders, name, hrefs }) => [folders.join(), name, ...hrefs]).sort()).toEqual([
    ['', 'Haven', TOWN],
    ['', 'Sign', SIGN],
    ['Trees', 'Any', shared('Elm')],
    ['Trees', 'Oak', shared('Oak')],
  ]);
});

test('a new map needs no game data, replaces nothing, and says what it lacks until it can start', async () => {
  const folder = join(tempFolder(), 'Vale');
  expect(helio(['map', 'new', folder, '--size', '96', '--underground']).status).toBe(0);
  expect(helio(['map', 'new', folder])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('already has a map.xdb'),
  });
  expect(statSync(join(folder, 'GroundTerrain.bin')).size).toBe(103_384);
  expect(readFileSync(join(folder, 'name.txt'), 'utf16le')).toBe('\uFEFFVale');
  const cave = parseTerrain(readFileSync(join(folder, 'UndergroundTerrain.bin')), '');
  expect([cave.heights.cells[0], cave.flags.cells[0]]).toEqual([36, 32]);
  expect((await openPath(join(folder, 'map-tag.xdb'))).asset).toMatchObject({ kind: 'map', tilesX: 96, objects: [] });

  const map = await edited(join(folder, 'map.xdb'));
  const faults = () => startFaults(map.session.document.treeOf('map'), map.session.objects, true).join(' ');
  const setPlayer = (name: string, value: string) =>
    map.perform({ kind: 'setField', target: 'map', path: ['players', 0, name], value });
  expect(faults()).toContain('No player is active');
  await setPlayer('ActivePlayer', 'true');
  expect(faults()).toMatch(/has a Colour.*Player 1 is active, but no town/);
  expect(map.text('tag')).toContain('\t<teams>\r\n\t\t<Item>1</Item>\r\n\t</teams>\r\n');
  await map.perform({ kind: 'setField', target: 'map', path: ['CustomGoal'], value: 'name.txt' });
  expect(map.text('tag')).toContain('\t<MapGoal href="name.txt"/>\r\n');
  await setPlayer('Colour', 'PCOLOR_RED');
  await map.perform({ kind: 'place', href: TOWN, at: HERE });
  expect(faults()).toBe('');
  expect(map.text()).toMatch(/\r\n\t<objects>\r\n\t\t<Item .*\r\n\t\t<\/Item>\r\n\t<\/objects>\r\n/s);
  await map.expectAllUndone();
});

describeCorpus('editing real maps', () => {
  const withTypes = (root: string) => cpSync(corpusPath('homm5/types/types.xml'), join(root, 'types.xml'));

  test('a new descriptor is the default one of types.xml, but for what a blank map sets', () => {
    const folder = join(tempFolder(), 'Vale');
    helio(['map', 'new', folder]);
    const { classes } = parseSchema(readFileSync(corpusPath('homm5/types/types.xml'), 'utf8'));
    const leaves = ({ name, href, text, children }: XmlElement): string[] =>
      children.length > 0 ? children.flatMap(leaves).map((leaf) => `${name}/${leaf}`) : [`${name} ${href ?? text}`];
    const own = leaves(parseXml(readFileSync(join(folder, 'map.xdb'), 'utf8')).root);
    const usual = leaves(parseXml(printDocument('AdvMapDesc', defaultContent(classes.get('AdvMapDesc')))).root);
    const isKept = (leaf: string) =>
      !/^\w+\/(Tile[XY]|tiles|GroundAmbientLights|(GroundTerrainFileName|\w+FileRef) |ScenarioInformation\/Item\/Kind|Objectives\/Primary\/Common\/Objectives)/.test(
        leaf,
      );
    expect(own.filter(isKept)).toEqual(usual.filter(isKept));
  });

  test('with types.xml, a new object has every field, and a missing one goes in at its place', async () => {
    const root = mapFolder({ 'MapObjects/readme.txt': '' });
    withTypes(root);
    const map = await edited(join(root, FOLDER, 'map.xdb'));
    await map.perform({ kind: 'place', href: '/MapObjects/Imp.xdb#xpointer(/AdvMapMonsterShared)', at: HERE });
    const { fields, enums } = await map.session.fields(2);
    expect(enums[fields.find(({ path }) => path[0] === 'Mood').enumName]).toContain('MONSTER_MOOD_HOSTILE');
    await expect(map.perform({ kind: 'setField', target: 2, path: ['Amount'], value: '1.5' })).rejects.toThrow(
      'whole number',
    );
    await map.perform({ kind: 'setField', target: 0, path: ['ShipTile', 'y'], value: '4' });
    expect(map.text()).toContain(
      '<Mine>7</Mine>\r\n\t\t\t\t<ShipTile>\r\n\t\t\t\t\t<y>4</y>\r\n\t\t\t\t</ShipTile>\r\n\t\t\t\t<GarrisonHero',
    );
    await map.expectAllUndone();
  });

  test('with types.xml, a list that is missing takes default items, up to its greatest length', async () => {
    const root = mapFolder({ 'MapObjects/readme.txt': '' });
    withTypes(root);
    const map = await edited(join(root, FOLDER, 'map.xdb'));
    const add = () => map.perform({ kind: 'addItem', target: 0, path: ['armySlots'] });
    await add();
    expect(map.text()).toMatch(
      /<armySlots>\s+<Item>\s+<Creature>\w+<\/Creature>\s+<Count>\d+<\/Count>\s+<\/Item>\s+<\/armySlots>/,
    );
    for (let slot = 1; slot < 7; slot++) await add();
    await expect(add()).rejects.toThrow('no more items');
    const addPlayer = () =>
      map.perform({ kind: 'addItem', target: 'map', path: ['sRMGProps', 'InitialParams', 'PlayersInfo'] });
    for (let player = 0; player < 8; player++) await addPlayer();
    await expect(addPlayer()).rejects.toThrow('no more items');
    await map.perform({ kind: 'setField', target: 'map', path: ['MapScript'], value: 'Main.xdb' });
    expect(map.text()).toContain('<MapScript href="Main.xdb#xpointer(/Script)"/>');
    await map.expectAllUndone();
  });

  test.each(['UserCampaigns/GameOfGods/M1/map.xdb', 'Maps/Scenario/C3M5/C3M5.xdb'])(
    'in %s a move changes two lines, and every kind of edit can be undone',
    async (name) => {
      const path = corpusPath('homm5/data', name);
      const map = await edited(path);
      const index = map.session.objects.findIndex((object) => object?.type === 'AdvMapTown');
      const { rotation, floor } = map.session.objects[index];
      await map.perform({ kind: 'move', moves: [[index, { x: 1, y: 1, rotation, floor }]] });
      const [before, after] = [readFileSync(path, 'utf8'), map.text()].map((text) => text.split('\n'));
      expect(after.filter((line, at) => line !== before[at]).map((line) => line.trim())).toEqual([
        '<x>1</x>',
        '<y>1</y>',
      ]);

      const indices = [...map.session.objects.keys()].filter((at) => map.session.objects[at] && at % 7 === index % 7);
      await map.perform({
        kind: 'paste',
        text: indices.map((at) => map.session.document.textOf(at)).join(''),
        ...HERE,
      });
      await map.perform({ kind: 'delete', indices });
      const text = map.text();
      expect(parseXml(text).fault).toBeUndefined();
      for (const [, id] of text.matchAll(/xpointer\(id\(([^)]*)/g)) expect(text.includes(`id="${id}"`)).toBe(true);
      await map.expectAllUndone();
    },
  );
});
