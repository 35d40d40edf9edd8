import { rmSync } from 'node:fs';
import { join } from 'pathe';
import { describe, expect, test } from 'vitest';
import { plainZip } from '../../../bench/inputs/archive';
import { UNEXPECTED } from '../../../src/asset/diagnostics';
import { expectKind } from '../../../src/catalog/open';
import { locateTriangle } from '../../../src/homm5/geometry/records';
import { dataView } from '../../../src/io/byteSource';
import type { FileSystem } from '../../../src/io/fileSystem';
import { memoryFiles, openBytes, openPath, testContext } from '../../support/assets';
import { tempFolder, writeFiles } from '../../support/files';
import { type Files, geometryFile, GUID, items, modelFiles, under, xml, zipOf } from '../../support/homm5';
import { checkRecords } from '../../support/records';

const MODEL = 'Characters/Sign/Sign.xdb';
const GEOMETRY = `bin/Geometries/${GUID}`;

const openIn = (files: Files, name = MODEL) => openPath(`/mod/${name}`, { files: memoryFiles(under('/mod', files)) });
const without = (name: string) => Object.fromEntries(Object.entries(modelFiles()).filter(([key]) => key !== name));
const inlineModel = (materials: string[], geometry = '') =>
  xml(`<Model><Materials>
${materials.map((body) => `<Item href="#n:inline(Material)"><Material>${body}</Material></Item>`).join('\n')}
</Materials><Geometry href="stray#n:inline(Geometry)"><Geometry>
<AIGeometry href="#n:inline(AIGeometry)"><AIGeometry><uid>1111</uid></AIGeometry></AIGeometry>
<uid>${GUID.toLowerCase()}</uid>${geometry}</Geometry></Geometry></Model>`);

describe('a model document', () => {
  test.each([MODEL, 'MapObjects/Sign.(AdvMapStaticShared).xdb', GEOMETRY])('is reached from %s', async (name) => {
    expect(await openIn(modelFiles(), name)).toMatchObject({
      diagnostics: [],
      asset: {
        upAxis: 'z',
        parts: [{ object: 'board', material: 0, first: 0, count: 2 }],
        materials: [
          {
            name: 'Paint',
            alphaMode: 'cutout',
            twoSided: true,
            maps: { diffuse: { path: '/mod/Textures/Red.dds', clamp: [false, true] } },
          },
        ],
      },
    });
  });

  test.each([
    ['that match', [2, 1, 1], ['0', '1', '2', '3']],
    ['that are too few', [1], ['0', 'undrawn', 'undrawn', 'undrawn']],
    ['with a 0', [2, 0, 1], ['0', '1', 'undrawn', '2']],
    ['that are too large', [3, 1, 1], ['0', '1', '3', '3']],
    ['that are absent', [], ['0', '1', '2', '3']],
  ])('gives materials to groups by quantities %s', async (_, quantities, wanted) => {
    const model = inlineModel(['', '', '', ''], `<MaterialQuantities>${items(...quantities)}</MaterialQuantities>`);
    const { parts, materials } = expectKind(
      await openIn({ [MODEL]: model, [GEOMETRY]: geometryFile([2, 1, 1]) }),
      'mesh',
    );
    expect(parts.map(({ material, undrawn }) => (undrawn ? 'undrawn' : String(material)))).toEqual(wanted);
    expect(new Set(materials.map(({ name }) => name)).size).toBe(4);
  });

  test('reads alpha modes, misspelt ones too, and unlit and additive materials', async () => {
    const modes = ['AM_OPAQUE', 'AM_TRANSPARENCY', 'AM_DECAL', 'AM_OVERLAY_ZWRITE'].map(
      (mode) => `<AlphaMode>${mode}</AlphaMode>`,
    );
    const model = inlineModel([...modes, '<AddPlaced>true</AddPlaced><LightingMode>L_SELFILLUM</LightingMode>']);
    const { materials } = expectKind(await openIn({ ...modelFiles(), [MODEL]: model }), 'mesh');
    expect(materials.map(({ alphaMode }) => alphaMode)).toEqual([
      'opaque',
      'blend',
      'overlay',
      'overlay-depth',
      'additive',
    ]);
    expect(materials[4].lighting).toBe('unlit');
  });

  test.each([
    ['Textures/Red.dds', { file: '/mod/Textures/Red.xdb', line: 3 }],
    ['Textures/Red.xdb', { file: '/mod/Characters/Sign/Paint.(Material).xdb', line: 3 }],
    ['Characters/Sign/Paint.(Material).xdb', { line: 3 }],
  ])('still draws without %s, and names it at its line', async (name, place) => {
    const message = expect.stringContaining(name.split('/').at(-1)!);
    expect(await openIn(without(name))).toMatchObject({
      asset: { triangles: { length: 6 }, materials: { length: 1 } },
      diagnostics: [{ severity: 'warning', message, needsGameData: true, ...place }],
    });
  });

  test('without its geometry file says which one it needs', async () => {
    const { diagnostics } = await openIn(without(GEOMETRY));
    expect(diagnostics).toMatchObject([
      { severity: 'error', message: expect.stringContaining(GUID), needsGameData: true },
    ]);
  });

  test('ends a cycle of references with the wrong type', async () => {
    const loop = xml('<Material><Texture href="Paint.(Material).xdb#xpointer(/Texture)"/></Material>');
    const { diagnostics } = await openIn({ ...modelFiles(), 'Characters/Sign/Paint.(Material).xdb': loop });
    expect(diagnostics[0].message).toContain('should lead to a Texture, but leads to a Material');
    const selfish = await openIn({ [MODEL]: xml('<Model><Geometry id="a" href="Sign.xdb"/></Model>') });
    expect(selfish.diagnostics[0].message).toContain('should lead to a Geometry, but leads to a Model');
  });

  test.each<[string, (text: string) => string | Uint8Array]>([
    ['CRLF and a byte-order mark', (text) => `\ufeff${text.replaceAll('\n', '\r\n')}`],
    ['UTF-16', (text) => Buffer.from(`\ufeff${text}`, 'utf16le')],
    ['single quotes and a comment', (text) => text.replaceAll('"', "'").replace('?>', '?><!-- <Other> -->')],
  ])('reads the same with %s', async (_, save) => {
    const files = Object.entries(modelFiles()).map(([name, content]) => [
      name,
      typeof content === 'string' ? save(content) : content,
    ]);
    expect((await openIn(Object.fromEntries(files), GEOMETRY)).asset).toEqual((await openIn(modelFiles())).asset);
  });

  test('that is not well-formed gives the line, and draws what was read', async () => {
    const broken = String(modelFiles()[MODEL]).replace('</Model>', '<Note>a < b</Note>\n</Model>');
    const opened = await openIn({ ...modelFiles(), [MODEL]: broken });
    expect(opened).toMatchObject({ asset: { kind: 'mesh' }, diagnostics: [{ severity: 'error', line: 5 }] });
  });

  test('is refused when it nests too deep, and expands no entities', async () => {
    expect((await openBytes('a.xdb', '<a>'.repeat(100_000))).diagnostics[0].message).toContain('limit of 256');
    const { diagnostics } = await openBytes('a.xdb', '<!DOCTYPE a [<!ENTITY e "text">]>\n<a>&e;</a>');
    expect(diagnostics).toMatchObject([{ line: 2, message: expect.stringContaining('undefined entity') }]);
  });
});

describe('the GUID index', () => {
  test('finds a model in the game’s archives', async () => {
    const files = memoryFiles({
      [`/mod/${GEOMETRY}`]: geometryFile(),
      '/game/data/data.pak': zipOf(without(GEOMETRY)),
    });
    expect((await openPath(`/mod/${GEOMETRY}`, { files })).diagnostics).toMatchObject([{ needsGameData: true }]);
    const model = expectKind(await openPath(`/mod/${GEOMETRY}`, { files, gameData: ['/game'] }), 'mesh');
    expect(model.materials[0].maps.diffuse?.path).toBe('/game/data/data.pak/Textures/Red.dds');
  });

  test('passes over a damaged member, and reads stored, large and escaped documents', async () => {
    const model = String(modelFiles()[MODEL]).replace('Sign-geom', 'R&amp;D');
    const zip = plainZip([
      { name: 'a.xdb', content: '<Model/>' },
      { name: MODEL, content: model + ' '.repeat(40_000) },
      { name: 'Characters/Sign/R&D.xdb', content: modelFiles()['Characters/Sign/Sign-geom.xdb'], isStored: true },
      { name: GEOMETRY, content: geometryFile() },
    ]);
    for (const bytes of [zip, Buffer.from(zip).fill(0xff, 35, 38)]) {
      const opened = await openPath(`/a.pak/${GEOMETRY}`, { files: memoryFiles({ '/a.pak': bytes }) });
      expect(expectKind(opened, 'mesh').data?.model).toBe(`/a.pak/${MODEL}`);
    }
  });

  test('notices documents that are added, changed and removed', async () => {
    const folder = tempFolder(without(MODEL));
    const context = testContext();
    const modelOf = async () => expectKind(await openPath(join(folder, GEOMETRY), context), 'mesh').data?.model;
    expect(await modelOf()).toBeNull();
    writeFiles(folder, { [MODEL]: modelFiles()[MODEL] });
    expect(await modelOf()).toBe(join(folder, MODEL));
    rmSync(join(folder, MODEL));
    writeFiles(folder, { 'Textures/Red.xdb': inlineModel([]) });
    expect(await modelOf()).toBe(join(folder, 'Textures/Red.xdb'));
  });

  test('does not hold up a viewer’s first picture, while other callers wait for it', async () => {
    const plain = memoryFiles(under('/mod', modelFiles()));
    let release = () => {};
    const gate = new Promise<void>((resolve) => (release = resolve));
    const files: FileSystem = {
      ...plain,
      open: async (path) => (path.endsWith('.xdb') && (await gate), plain.open(path)),
    };
    const patient = openPath(`/mod/${GEOMETRY}`, { files });
    expect(await openPath(`/mod/${GEOMETRY}`, { files, wantsPreview: true })).toMatchObject({
      asset: { triangles: { length: 6 }, materials: [], isPartial: true },
      diagnostics: [],
    });
    release();
    expect(expectKind(await patient, 'mesh').materials).toHaveLength(1);
  });
});

describe('a geometry file', () => {
  const bytes = geometryFile([1, 2]);

  test('links its records to the picture, and a triangle to its bytes', async () => {
    const records = await checkRecords(GEOMETRY, bytes);
    const last = records.findLast(({ name }) => name === 'Triangle 1')!;
    expect(last).toMatchObject({ value: '0, 2, 3', region: { kind: 'triangles', first: 5, count: 1 } });
    expect(locateTriangle(bytes, { kind: 'triangle', index: 5 })).toEqual({ offset: last.offset, size: 6 });
    expect(records.find(({ name }) => name === 'Mesh 1')?.region).toEqual({ kind: 'triangles', first: 2, count: 4 });
    expect(records.findLast(({ name }) => name === 'Position 2')).toMatchObject({
      value: '3, 0, 1',
      region: { first: 10 },
    });
    expect(records.find(({ name }) => name === 'Normal')?.value).toBe('0, -1, 0');
  });

  test('with an index out of range is refused at that index', async () => {
    const bad = geometryFile([1], [0, 1, 40_000]);
    const [{ message, offset }] = (await openBytes(GEOMETRY, bad)).diagnostics;
    expect(message).toContain('render vertex 40,000, but its group has only 4');
    expect(dataView(bad).getUint16(offset!, true)).toBe(40_000);
  });

  test('is explained at every truncation and for every changed byte', async () => {
    const small = geometryFile();
    for (let at = 0; at < small.length; at++) {
      for (const damaged of [small.slice(0, at), small.slice().fill(0xff, at, at + 1)]) {
        const { asset, diagnostics } = await openBytes(GEOMETRY, damaged);
        expect(JSON.stringify(diagnostics)).not.toContain(UNEXPECTED);
        if (asset?.kind === 'mesh') expect(asset.positions.every(Number.isFinite)).toBe(true);
        await checkRecords(GEOMETRY, damaged);
      }
    }
  });
});
