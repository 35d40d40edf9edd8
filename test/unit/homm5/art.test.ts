import { cpSync, existsSync, readdirSync, readFileSync, symlinkSync, utimesSync } from 'node:fs';
import { basename, join } from 'pathe';
import { PNG } from 'pngjs';
import { describe, expect, test, vi } from 'vitest';
import type { Bone } from '../../../src/asset/animation';
import type { Diagnostic } from '../../../src/asset/diagnostics';
import type { Model } from '../../../src/asset/model';
import { expectKind } from '../../../src/catalog/open';
import { exportAsset } from '../../../src/export/exportAsset';
import { readBody } from '../../../src/homm5/container/read';
import { directionAt, parseGeometry } from '../../../src/homm5/geometry/parse';
import { bindPlacement } from '../../../src/homm5/mod/bindPlacement';
import { checkMod } from '../../../src/homm5/mod/checkMod';
import { writeGeometry } from '../../../src/homm5/mod/geometryWriter';
import { importModel } from '../../../src/homm5/mod/importModel';
import { replace } from '../../../src/homm5/mod/replace';
import { dataView } from '../../../src/io/byteSource';
import { posed } from '../../../src/mesh/pose';
import { toRgba8 } from '../../../src/texture/pixels';
import { openBytes, openPath, testContext } from '../../support/assets';
import { corpusFiles, corpusPath, describeCorpus } from '../../support/corpus';
import { ddsFile } from '../../support/dds';
import { helio, tempFolder, writeFiles } from '../../support/files';
import { modelFiles, typesXml, under, xml, zipOf } from '../../support/homm5';

const MODEL = 'Characters/Sign/Sign.xdb';

function png(width: number, height: number, rgba: number[]) {
  const image = new PNG({ width, height });
  image.data.fill(Buffer.from(rgba));
  return PNG.sync.write(image);
}

const textureAt = async (path: string) => expectKind(await openPath(path), 'texture');
const modelAt = async (path: string, gameData: string[] = []) => expectKind(await openPath(path, { gameData }), 'mesh');
const firstTexel = async (path: string) => [...toRgba8(await textureAt(path)).data.subarray(0, 4)];
const headerOf = (path: string) => [...new Uint32Array(new Uint8Array(readFileSync(path).subarray(0, 128)).buffer)];
const findingsIn = async (path: string, gameData: string[] = []) =>
  (await checkMod({ paths: [path] }, testContext({ gameData }))).files.flatMap(({ findings }) => findings);

test('a mirrored texture gets tangents of each hand, against u and against v', async () => {
  const obj = 'v 0 0 0\nv 0 1 0\nv 1 0 0\nv -1 0 0\nvt 0 0\nvt 0 1\nvt 1 0\nf 1/1 3/3 2/2\nf 1/1 2/2 4/3\n';
  const model = expectKind(await openBytes('a.obj', obj), 'mesh');
  const [[{ vertices, triangles }]] = parseGeometry(
    writeGeometry(model, { uvMatrixOf: () => [1, 0, 0, 0, 1, 0] }).bytes,
  );
  const framesOf = (triangle: number) =>
    [0, 2, 4].map((corner) => {
      const at = 20 * triangles.view.getUint16(6 * triangle + corner, true);
      return [...directionAt(vertices.view, at + 12), ...directionAt(vertices.view, at + 16)];
    });
  expect([0, 1].map(framesOf)).toEqual([-1, 1].map((x) => Array(3).fill([x, 0, 0, 0, 0, 1])));
});

describe('replacing a picture', () => {
  test.each(['Textures/Red.dds', 'Textures/Red.xdb', MODEL, 'MapObjects/Sign.(AdvMapStaticShared).xdb'])(
    'through %s premultiplies, updates the document and keeps backups',
    async (target) => {
      const document = (fields: string) =>
        `\ufeff<Texture>\r\n\t<!-- mine -->\r\n\t<DestName href="Red.dds"/>\r\n\t<ConversionType>CONVERT_TRANSPARENT</ConversionType>\r\n\t${fields}`;
      const root = tempFolder({
        ...modelFiles(),
        'Textures/Red.xdb': document('<Width>4</Width>\r\n</Texture>'),
        'a.png': png(6, 5, [0, 255, 100, 51]),
      });
      const { backups } = await replace({ target: join(root, target), source: join(root, 'a.png') }, testContext());
      expect(await firstTexel(join(root, 'Textures/Red.dds'))).toEqual([0, 51, 20, 51]);
      expect(await textureAt(join(root, 'Textures/Red.dds'))).toMatchObject({
        storedAs: 'R8G8B8A8',
        surfaces: [[{ width: 6, height: 5 }]],
      });
      expect(readFileSync(join(root, 'Textures/Red.xdb'), 'utf8')).toContain(
        document('<Width>6</Width>\r\n\t<Format>TF_8888</Format>\r\n\t<Height>5</Height>'),
      );
      expect(backups.map((path) => basename(path))).toEqual(['Red.dds.1.bak', 'Red.xdb.1.bak']);
      expect(new Uint8Array(readFileSync(backups[0]))).toEqual(
        new Uint8Array(modelFiles()['Textures/Red.dds'] as Uint8Array),
      );
    },
  );

  test.each(['game/data/data.pak', 'game/data'])('in %s writes an override, and leaves the game alone', (place) => {
    const game = place.endsWith('.pak')
      ? { [place]: zipOf(modelFiles()) }
      : { ...under(place, modelFiles()), 'game/data/data.pak': zipOf({}) };
    const cwd = tempFolder({ ...game, 'a.png': png(8, 8, [0, 0, 255, 255]), 'mod/textures/a.txt': '' });
    const before = readdirSync(join(cwd, 'game'), { recursive: true });
    expect(helio(['replace', `${place}/${MODEL}`, 'a.png'], { cwd })).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('--mod'),
    });
    expect(helio(['replace', `${place}/${MODEL}`, 'a.png', '--mod', 'mod'], { cwd }).stdout).toBe(
      'mod/textures/Red.dds\nmod/textures/Red.xdb\n',
    );
    expect(readdirSync(join(cwd, 'game'), { recursive: true })).toEqual(before);
  });

  test.skipIf(process.platform === 'win32')('writes through no link that leaves the mod', async () => {
    const root = tempFolder({
      'a.pak': zipOf(modelFiles()),
      'a.png': png(4, 4, [1, 2, 3, 255]),
      'mod/a': '',
      'else/a': '',
    });
    symlinkSync(join(root, 'else'), join(root, 'mod/Textures'));
    const request = {
      target: join(root, 'a.pak/Textures/Red.dds'),
      source: join(root, 'a.png'),
      mod: join(root, 'mod'),
    };
    await expect(replace(request, testContext())).rejects.toThrow('leads out of the mod');
    expect(readdirSync(join(root, 'else'))).toEqual(['a']);
  });

  test('again keeps a copy only of what was painted since, whatever its time, and updates every document', async () => {
    const root = tempFolder({
      ...modelFiles(),
      'UI/Other.xdb': xml('<Texture><DestName href="/Textures/Red.dds"/></Texture>'),
    });
    const [target, source] = [join(root, 'Textures/Red.dds'), join(root, 'a.png')];
    const backupsFor = async (side: number) => {
      writeFiles(root, { 'a.png': png(side, side, [1, 2, 3, 255]) });
      return (await replace({ target, source }, testContext())).backups.length;
    };
    expect([await backupsFor(2), await backupsFor(3)]).toEqual([3, 0]);
    writeFiles(root, { 'Textures/Red.dds': modelFiles()['Textures/Red.dds'] });
    utimesSync(target, 1, 1);
    expect(await backupsFor(5)).toBe(1);
    expect(readFileSync(join(root, 'UI/Other.xdb'), 'utf8')).toContain('<Width>5<');
  });

  test('leaves another program’s .meta alone', async () => {
    const root = tempFolder({
      ...modelFiles(),
      'Textures/Red.dds.meta': 'guid: 1',
      'a.png': png(4, 4, [1, 2, 3, 255]),
    });
    const { diagnostics } = await replace({ target: join(root, MODEL), source: join(root, 'a.png') }, testContext());
    expect([diagnostics.length, readFileSync(join(root, 'Textures/Red.dds.meta'), 'utf8')]).toEqual([1, 'guid: 1']);
  });

  test('keeps a 16-bit format, and says what it loses', async () => {
    const root = tempFolder({
      'a.dds': ddsFile({ width: 1, height: 1, bitCount: 16, masks: [0xf800, 0x7e0, 0x1f, 0] }, [0, 0]),
      'a.png': png(1, 1, [255, 0, 255, 9]),
    });
    const { diagnostics } = await replace({ target: join(root, 'a.dds'), source: join(root, 'a.png') }, testContext());
    expect([...readFileSync(join(root, 'a.dds')).subarray(128)]).toEqual([0x1f, 0xf8]);
    expect(diagnostics).toMatchObject([{ message: expect.stringContaining('transparency is lost') }]);
  });
});

/** An upright square of 4 by 2 that faces +z, with y up. */
const SQUARE = 'v 0 0 1\nv 4 0 1\nv 4 2 1\nv 0 2 1\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n';
const SOURCE = {
  'art/a.obj': `mtllib a.mtl\n${SQUARE}usemtl Leaf Green\nf 1/1 2/2 3/3\nusemtl blue\nf 1/1 3/3 4/4\nl 1 2\n`,
  'art/a.mtl': 'newmtl Leaf Green\nKd 1 1 1\nd 0.5\nmap_Kd a.png\nnewmtl blue\nKd 0 0 1\n',
  'art/a.png': png(30, 16, [0, 255, 0, 255]),
};

describe('importing a model', () => {
  const OUTPUT = 'mod/_(Model)/Bush/Bush.(Model).xdb';
  const run = (root: string, more = {}) =>
    importModel({ source: join(root, 'art/a.obj'), output: join(root, OUTPUT), ...more }, testContext());

  test('writes files that follow the game’s conventions, and reports what is lost', async () => {
    const root = tempFolder(SOURCE);
    const { diagnostics } = await run(root, { asObject: true });
    expect(diagnostics.map(({ message }) => message)).toEqual([
      expect.stringContaining('the top of the mod'),
      expect.stringContaining('lines and points'),
      expect.stringContaining('to 32 × 16'),
    ]);
    const model = await modelAt(join(root, 'mod/MapObjects/Imported/Bush.(AdvMapStaticShared).xdb'));
    expect(model).toMatchObject({
      bounds: { min: [0, -1, 0], max: [4, -1, 2] },
      materials: [{ alphaMode: 'blend' }, { alphaMode: 'opaque' }],
    });
    const [leaf, blue] = model.materials.map(({ maps }) => maps.diffuse!.path!);
    expect([await firstTexel(leaf), await firstTexel(blue)]).toEqual([
      [0, 255, 0, 136],
      [0, 0, 255, 255],
    ]);
    const zeros = (count: number) => Array(count).fill(0);
    expect(headerOf(leaf)).toEqual([
      0x20534444,
      124,
      0x21007,
      16,
      32,
      0,
      0,
      2,
      ...zeros(11),
      32,
      4,
      0x33545844,
      ...zeros(5),
      0x401008,
      ...zeros(4),
    ]);

    expect(model.geometryPath).toMatch(/\/mod\/bin\/Geometries\/[\dA-F]{8}(-[\dA-F]{4}){3}-[\dA-F]{12}$/);
    const bytes = new Uint8Array(readFileSync(model.geometryPath!));
    const [[{ vertices, skin }]] = parseGeometry(bytes);
    expect([8, 12, 16].map((at) => directionAt(vertices.view, at))).toEqual([
      [0, -1, 0],
      [-1, 0, 0],
      [0, 0, 1],
    ]);
    expect([skin.count, vertices.view.getUint8(11), vertices.view.getInt16(2, true)]).toEqual([0, 255, 2048]);
    const group = readBody(bytes).child(2, '').list(9)[0].list(9)[0];
    const tail = [9, 10, 11, 12].map((tag) => Buffer.from(group.child(tag, '').payload).toString('hex'));
    expect(tail).toEqual(['01000000', '00008040', '00', 'ffffffff']);
    expect(
      readFileSync(join(root, 'mod/MapObjects/Imported/Bush.(AdvMapStaticShared).xdb'), 'utf8').match(/<Item>/g),
    ).toHaveLength(2);
    expect(existsSync(join(root, 'mod/MapObjects/_(AdvMapObjectLink)/Imported/Bush.xdb'))).toBe(true);
    expect(await findingsIn(join(root, 'mod'), [join(root, 'art')])).toEqual([]);
  });

  test('splits a group at 65,535 vertices, and moves far coordinates by whole repeats', async () => {
    const count = 22_000;
    const triangles = Array.from(
      { length: count },
      (_, at) => `v ${at} 0 0\nv ${at} 1 0\nv ${at} 0 1\nf -3/1 -2/2 -1/3\n`,
    );
    const root = tempFolder({ 'art/a.obj': `vt 100.25 0\nvt 101.25 0\nvt 100.25 1\n${triangles.join('')}` });
    await run(root);
    const model = await modelAt(join(root, OUTPUT));
    expect(model.parts.map((part) => part.count)).toEqual([21_845, 155]);
    expect([model.materials.length, model.uvs![0], model.uvs![2]]).toEqual([2, -0.75, 0.25]);
  });

  test('replaces nothing of another’s without force', async () => {
    const root = tempFolder({ ...SOURCE, [OUTPUT]: xml('<Model/>') });
    expect((await run(root)).inTheWay).toEqual([join(root, OUTPUT)]);
    expect(readdirSync(join(root, 'mod'))).toEqual(['_(Model)']);
    expect((await run(root, { force: true })).backups).toEqual([join(root, `${OUTPUT}.1.bak`)]);
    const object = 'mod/MapObjects/Imported/Bush.(AdvMapStaticShared).xdb';
    writeFiles(root, { [object]: xml('<AdvMapStaticShared/>') });
    expect((await run(root, { asObject: true })).inTheWay).toEqual([join(root, object)]);
  });

  test('numbers materials whose names would clash, and lists no more folders for many than for few', async () => {
    const listingsFor = async (count: number) => {
      const names = Array.from({ length: count }, (_, index) => `paint${'!'.repeat(index + 1)}`);
      const root = tempFolder({
        'art/a.obj': `mtllib a.mtl\n${SQUARE}${names.map((name) => `usemtl ${name}\nf 1 2 3\n`).join('')}`,
        'art/a.mtl': names.map((name) => `newmtl ${name}\nKd 0 0 1\n`).join(''),
      });
      const context = testContext();
      const list = vi.spyOn(context.files, 'list');
      const { files } = await importModel({ source: join(root, 'art/a.obj'), output: join(root, OUTPUT) }, context);
      const numbers = files.flatMap((path) => /paint_(?:-(\d+))?\.\(Material/.exec(path)?.slice(1) ?? []);
      expect(numbers.map((number = '1') => Number(number))).toEqual(names.map((_, index) => index + 1));
      return list.mock.calls.length;
    };
    expect(await listingsFor(30)).toBe(await listingsFor(3));
  });

  test('goes stale with its source, and a reimport keeps the edits to its documents', async () => {
    const cwd = tempFolder({ ...SOURCE, 'mod/types.xml': typesXml() });
    expect(helio(['import', 'art/a.obj', OUTPUT], { cwd }).status).toBe(0);
    const output = join(cwd, OUTPUT);
    writeFiles(cwd, { [OUTPUT]: readFileSync(output, 'utf8').replace('</Model>', '<WindPower>3</WindPower></Model>') });
    expect(helio(['cook', '--check', OUTPUT], { cwd }).status).toBe(0);
    writeFiles(cwd, {
      'art/a.png': png(8, 8, [255, 0, 0, 255]),
      'art/a.obj': SOURCE['art/a.obj'].replace('v 4 2', 'v 4 7'),
    });
    expect(helio(['cook', '--check', OUTPUT], { cwd }).status).toBe(1);
    expect(helio(['cook', OUTPUT], { cwd }).status).toBe(0);
    const model = await modelAt(output);
    expect([model.bounds?.max[2], (await firstTexel(model.materials[0].maps.diffuse!.path!))[0]]).toEqual([7, 255]);
    expect(readFileSync(output, 'utf8')).toContain('<WindPower>3');
    expect(readdirSync(join(cwd, 'mod/bin/Geometries'))).toHaveLength(1);
  });

  test('moves a skinned mesh back that was turned and scaled with its joints, and names a joint that moved alone', () => {
    const places = [
      [0, 0, 0],
      [2, 0, 0],
      [0, 1, 0],
      [0, 0, 3],
      [1, 1, 1],
    ];
    const bonesAt = (points: number[][]) =>
      points.map(([x, y, z], index) => ({
        name: `bone${index}`,
        parent: -1,
        ...{ position: [x, y, z], rotation: [0, 0, 0, 1], scale: [1, 1, 1] },
        inverseBind: [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -x, -y, -z, 1],
      })) as Bone[];
    const skeleton = bonesAt(places.map(([x, y, z], index) => [-2 * y + 5, 2 * x, index === 4 ? 9 : 2 * z]));
    const skin = { bones: Uint16Array.of(0, 1, 2, 3, 4), weights: new Float32Array(5).fill(1) };
    const diagnostics: Diagnostic[] = [];
    const placement = bindPlacement({ skin, skeleton, upAxis: 'z' } as Model, bonesAt(places), diagnostics);
    expect(placement).toEqual(
      [0, -0.5, 0, 0, 0.5, 0, 0, 0, 0, 0, 0.5, 0, 0, 2.5, 0, 1].map((value) => expect.closeTo(value)),
    );
    expect(diagnostics).toMatchObject([{ message: expect.stringContaining('1 joint at another place') }]);
  });

  test('in place of a mesh leaves the geometry that other models share', async () => {
    const files = modelFiles();
    const root = tempFolder({ ...files, 'Characters/Sign/Other.xdb': files[MODEL], 'a.obj': `${SQUARE}f 1 2 3\n` });
    await replace({ target: join(root, MODEL), source: join(root, 'a.obj') }, testContext());
    expect(await modelAt(join(root, MODEL))).toMatchObject({
      bounds: { max: [4, -1, 2] },
      materials: [{ name: 'Paint' }],
    });
    expect((await modelAt(join(root, 'Characters/Sign/Other.xdb'))).bounds?.max).toEqual([1, 0, 1]);
  });
});

/** For each material, every corner's position and UV, in order. */
function cornersOf({ parts, materials, triangles, positions, uvs }: Model) {
  const corners = new Map<string, number[]>();
  for (const { material, first, count } of parts) {
    const key = materials[material]?.maps.diffuse?.name ?? '';
    if (!corners.has(key)) corners.set(key, []);
    for (const vertex of triangles.subarray(first * 3, (first + count) * 3))
      corners
        .get(key)!
        .push(
          positions[vertex * 3] +
            2 * positions[vertex * 3 + 1] +
            3 * positions[vertex * 3 + 2] +
            5 * uvs![vertex * 2] +
            7 * uvs![vertex * 2 + 1],
        );
  }
  return [...corners].sort().flatMap(([, values]) => values.sort((a, b) => a - b));
}

function largestDifference(first: Model, second: Model) {
  const [a, b] = [cornersOf(first), cornersOf(second)];
  return a.length === b.length ? a.reduce((most, value, at) => Math.max(most, Math.abs(value - b[at])), 0) : Infinity;
}

describeCorpus('real files', () => {
  test.each(corpusFiles('homm5/dds'))('%s keeps its pixel format and its mips', async (file) => {
    const root = tempFolder();
    const [target, source] = [join(root, 'a.dds'), join(root, 'a.png')];
    cpSync(file, target);
    await exportAsset({ source: target, target: source }, testContext());
    await replace({ target, source }, testContext());
    const [old, fresh] = [dataView(readFileSync(file)), dataView(readFileSync(target))];
    for (const at of [12, 16, 80, 84, 88, 92, 96, 100, 104])
      expect(fresh.getUint32(at, true)).toBe(old.getUint32(at, true));
    expect((await textureAt(target)).surfaces[0]).toHaveLength(
      Math.min(
        old.getUint32(28, true) || 1,
        1 + Math.floor(Math.log2(Math.max(old.getUint32(12, true), old.getUint32(16, true)))),
      ),
    );
  });

  const models = corpusFiles('homm5').filter(
    (path) => path.endsWith('.xdb') && /^[^<]*(<\?[^>]*>\s*)?<Model[\s>]/.test(readFileSync(path, 'utf8')),
  );
  test.for(models)('%s goes to GLB and back with the same triangles, UVs and pose', async (target, { skip }) => {
    const { asset: original } = await openPath(target);
    if (original?.kind !== 'mesh' || cornersOf(original).length === 0)
      return skip('It has nothing to draw without the game.');
    const root = tempFolder();
    const [source, mod, gameData] = [join(root, 'a.glb'), join(root, 'mod'), [corpusPath('homm5')]];
    await exportAsset({ source: target, target: source }, testContext());
    const { output } = await replace({ target, source, mod }, testContext({ gameData }));
    const back = await modelAt(output, gameData);
    expect(largestDifference(back, original)).toBeLessThan(1e-4);
    for (const clip of original.clips?.slice(0, 1) ?? [])
      expect(
        largestDifference(posed(back, clip, clip.duration / 2), posed(original, clip, clip.duration / 2)),
      ).toBeLessThan(1e-3);
    const inherited = (message: string) => message.includes('was not found');
    expect((await findingsIn(mod, gameData)).filter(({ message }) => !inherited(message))).toEqual([]);
  });
});
