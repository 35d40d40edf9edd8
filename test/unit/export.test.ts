import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { WebIO } from '@gltf-transform/core';
import fc from 'fast-check';
import { decode } from 'fast-png';
// @ts-expect-error -- It has no typings.
import validator from 'gltf-validator';
import { basename, join } from 'pathe';
import type { Mesh } from 'three';
import { OBJLoader } from 'three/addons/loaders/OBJLoader.js';
import { describe, expect, test } from 'vitest';
import type { Model } from '../../src/asset/model';
import { expectKind } from '../../src/catalog/open';
import { exportAsset } from '../../src/export/exportAsset';
import { jobs } from '../../src/export/jobs';
import { TextWriter } from '../../src/formats/obj/textWriter';
import { openPath, testContext } from '../support/assets';
import { ppm } from '../support/cooking';
import { creatureFiles } from '../support/creature';
import { corpusFiles, corpusPath, describeCorpus, expected } from '../support/corpus';
import { ddsFile } from '../support/dds';
import { helio, tempFolder, writeFiles } from '../support/files';
import { modelFiles, terrainFile, xml } from '../support/homm5';
import { exr } from '../support/imageFiles';
import { BLACK, BLUE, GREEN, paintedSquares, pngOf, RED, sheetObj, square, WHITE } from '../support/models';

const run = (source: string, target: string, options = {}) =>
  exportAsset({ source, target, force: true, ...options }, testContext());
const modelAt = async (path: string) => expectKind(await openPath(path), 'mesh');
const text = (...steps: string[]) => readFileSync(join(...steps), 'utf8');
const pixels = (...steps: string[]) => [...decode(readFileSync(join(...steps))).data];

/** The coordinates of every corner, in order. */
function corners({ parts, positions, origin, ...indices }: Model) {
  const size = { triangles: 3, lines: 2, points: 1 };
  const used = parts.flatMap(({ primitive, first, count }) => [
    ...indices[primitive].subarray(first * size[primitive], (first + count) * size[primitive]),
  ]);
  return new Float32Array(used.length * 3).map(
    (_, at) => positions[used[Math.floor(at / 3)] * 3 + (at % 3)] + origin[at % 3] + 0,
  );
}

async function validGlb(path: string) {
  const bytes = new Uint8Array(readFileSync(path));
  const { issues } = await validator.validateBytes(bytes, { ignoredIssues: ['UNUSED_OBJECT'] });
  expect(
    issues.messages.filter(({ severity }: { severity: number }) => severity === 0),
    path,
  ).toEqual([]);
  return (await new WebIO().readBinary(bytes)).getRoot();
}

describe('OBJ', () => {
  test('any float32 reads back as itself, from at most 9 significant digits', () => {
    const writer = new TextWriter();
    const floats = fc.oneof(
      fc.float({ noNaN: true, noDefaultInfinity: true }),
      fc.integer().map((n) => Math.fround(n / 12_345)),
    );
    const readsBack = (value: number) => {
      writer.float32(value);
      const written = Buffer.from(writer.take()).toString();
      expect(Math.fround(Number(written)) + 0).toBe(value + 0);
      expect(written.replace(/e.*|\D/g, '').replace(/^0+|0+$/g, '').length).toBeLessThanOrEqual(9);
    };
    fc.assert(fc.property(floats, readsBack), { numRuns: 2000 });
  });

  test('has triangles, absolute indices, colours, lines and points', async () => {
    const folder = tempFolder({
      'a.obj': 'v 0 0 0 1 0 0\nv 0.1 0 0 0 1 0\nv 0.1 2.5 0 0 0 1\nv 0 2.5 -1e-7 1 1 1\nf -4 -3 -2\nl 1 4\np 2\n',
    });
    await run(join(folder, 'a.obj'), join(folder, 'b.obj'));
    expect(text(folder, 'b.obj')).toBe(
      'v 0 0 0 1 0 0\nv 0.1 0 0 0 1 0\nv 0.1 2.5 0 0 0 1\nv 0 2.5 -0.0000001 1 1 1\nf 1 2 3\nl 1 4\np 2\n',
    );
  });

  test('keeps the detail of a model far from zero', async () => {
    const folder = tempFolder({ 'a.obj': 'v 5000000.001 0 0\nv 5000000.252 0 0\nv 5000000.001 0.5 0\nf 1 2 3\n' });
    await run(join(folder, 'a.obj'), join(folder, 'b.obj'));
    expect(Number(/^v .*\nv (\S+)/.exec(text(folder, 'b.obj'))?.[1])).toBeCloseTo(5000000.252, 6);
  });

  test('a file of several chunks reads in three.js as its source does', async () => {
    const folder = tempFolder({ 'a.obj': sheetObj(130) });
    await run(join(folder, 'a.obj'), join(folder, 'b.obj'));
    const { position, uv } = (new OBJLoader().parse(text(folder, 'b.obj')).children[0] as Mesh).geometry.attributes;
    expect(
      Buffer.from(position.array.map((value) => value + 0).buffer).equals(
        Buffer.from(corners(await modelAt(join(folder, 'a.obj'))).buffer),
      ),
    ).toBe(true);
    expect(uv.array.every((value, at) => Math.abs(value - position.array[(at >> 1) * 3 + (at & 1)]) < 1e-6)).toBe(true);
  });

  test('carries materials, map options and textures', async () => {
    const files = paintedSquares(
      'Kd 1 0.5 0\nd 0.5\nmap_Kd -o 0.25 0.5 -s 2 3 -clamp on my wood.ppm\nbump -bm 0.3 h.png',
    );
    const folder = tempFolder({ ...files, 'my wood.ppm': 'P3 1 1 255 9 8 7', 'h.png': pngOf([BLACK, WHITE]) });
    await run(join(folder, 'model.obj'), join(folder, 'out/my model.obj'));
    expect(readdirSync(join(folder, 'out')).sort()).toEqual(['h.png', 'my model.obj', 'my_model.mtl', 'my_wood.png']);
    expect(pixels(folder, 'out/my_wood.png')).toEqual([9, 8, 7, 255]);
    expect((await modelAt(join(folder, 'out/my model.obj'))).materials).toMatchObject([
      {
        diffuse: [1, 0.5, 0],
        opacity: 0.5,
        maps: { diffuse: { offset: [0.25, 0.5], scale: [2, 3], clamp: [true, true] }, bump: { strength: 0.3 } },
      },
    ]);
  });

  test('a name cannot add lines to the file', async () => {
    const files = modelFiles();
    const geometry = 'Characters/Sign/Sign-geom.xdb';
    const folder = tempFolder({
      ...files,
      [geometry]: String(files[geometry]).replace('board', 'a&#10;v 9 9 9&#13;mtllib b\\'),
    });
    await run(join(folder, 'Characters/Sign/Sign.xdb'), join(folder, 'out/a.obj'));
    expect(text(folder, 'out/a.obj').match(/^(v|mtllib) /gm)).toHaveLength(5);
    expect((await modelAt(join(folder, 'out/a.obj'))).triangles).toHaveLength(6);
    expect(pixels(folder, 'out/Red.png').slice(0, 4)).toEqual(RED);
  });
});

describe('nothing is lost', () => {
  const files = {
    ...paintedSquares('map_Kd wood.ppm', 'map_Kd same.png'),
    'wood.ppm': 'P3 1 1 255 9 8 7',
    'same.png': pngOf([RED]),
  };

  test('side files take a number rather than replace another file, and equal ones are shared', async () => {
    const folder = tempFolder({ ...files, 'out.mtl': 'mine', 'wood.png': 'mine too' });
    const { written } = await run(join(folder, 'model.obj'), join(folder, 'out.obj'));
    expect(written.map((path) => basename(path))).toEqual(['wood-2.png', 'out-2.mtl', 'out.obj']);
    expect([text(folder, 'out.mtl'), text(folder, 'wood.png')]).toEqual(['mine', 'mine too']);
    expect((await run(join(folder, 'model.obj'), join(folder, 'out.obj'))).written).toHaveLength(1);
  });

  test('a file that exists is replaced only with --force', () => {
    const cwd = tempFolder({ ...files, 'mine.png': 'mine' });
    const refused = helio(['export', 'wood.ppm', 'mine.png'], { cwd });
    expect([refused.status, refused.stderr, text(cwd, 'mine.png')]).toEqual([
      1,
      expect.stringMatching(/^mine.png.*--force/),
      'mine',
    ]);
    expect(helio(['export', 'wood.ppm', 'mine.png', '--force'], { cwd }).status).toBe(0);
    expect(pixels(cwd, 'mine.png')).toEqual([9, 8, 7, 255]);
  });

  test('suggested names and copied textures leave every source cookable', async () => {
    const cwd = tempFolder(files);
    for (const [source, extension] of [
      ['wood.ppm', '.png'],
      ['wood.ppm', '.png'],
      ['model.obj', '.obj'],
      ['model.obj', '.glb'],
    ]) {
      const target = await jobs.suggestedTarget({ folder: cwd, stem: source.split('.')[0], extension }, testContext());
      await run(join(cwd, source), target, { force: false });
    }
    expect(readdirSync(cwd)).toEqual(expect.arrayContaining(['wood-export.png', 'wood-export-2.png', 'wood-2.png']));
    expect(helio(['cook', '.'], { cwd })).toMatchObject({ status: 0 });
  });

  test.for(['../../../private/photo.png', 'link.png'])('%s is copied only within the project', async (name) => {
    const model = Object.entries(paintedSquares(`map_Kd ${name}`)).map(([file, content]) => [`a/b/c/${file}`, content]);
    const folder = tempFolder({ ...Object.fromEntries(model), 'private/photo.png': pngOf([RED]) });
    symlinkSync(join(folder, 'private/photo.png'), join(folder, 'a/b/c/link.png'));
    const exported = async () => {
      const { diagnostics } = await run(join(folder, 'a/b/c/model.obj'), join(folder, 'a.glb'));
      return [
        (await validGlb(join(folder, 'a.glb'))).listTextures().length,
        ...diagnostics.map(({ message }) => message),
      ];
    };
    expect(await exported()).toEqual([
      0,
      expect.stringContaining(`${name} is left out, as it lies outside the project`),
    ]);
    writeFiles(folder, { 'helio.json': '{}' });
    expect(await exported()).toEqual([1]);
  });

  test('the source and its textures are refused as targets, through a link too', async () => {
    const folder = tempFolder(files);
    symlinkSync(folder, join(folder, 'link'), 'junction');
    for (const target of ['model.obj', 'same.png', 'link/model.obj'])
      await expect(run(join(folder, 'model.obj'), join(folder, target))).rejects.toThrow('made from');
    expect(text(folder, 'model.obj')).toBe(files['model.obj']);
  });

  test('what a cooked file was cooked from is refused, with or without its .meta', async () => {
    const cwd = tempFolder(files);
    const from = (source: string, target: string) => run(join(cwd, source), join(cwd, target));
    expect(helio(['cook', '.'], { cwd }).status).toBe(0);
    await expect(from('model.hmesh', 'same.png')).rejects.toThrow('made from');
    for (const [cooked, source] of [
      ['same.htex', 'same.png'],
      ['model.hmesh', 'model.obj'],
    ]) {
      const before = readFileSync(join(cwd, source));
      await expect(from(cooked, source)).rejects.toThrow('made from');
      rmSync(join(cwd, `${cooked}.meta`));
      await expect(from(cooked, source)).rejects.toThrow(/may be the source.*Choose another name/);
      // The name that Export As suggests, new and then taken.
      for (let turn = 0; turn < 2; turn++) await from(cooked, source.replace('.', '-export.'));
      expect(readFileSync(join(cwd, source))).toEqual(before);
    }
  });

  test('a wrong ending is refused with the right ones', async () => {
    const folder = tempFolder(files);
    await expect(run(join(folder, 'wood.ppm'), join(folder, 'x.obj'))).rejects.toThrow(
      'A texture can only be exported as PNG, DDS or KTX2. Choose a name that ends in .png, .dds or .ktx2.',
    );
    await expect(run(join(folder, 'model.obj'), join(folder, 'x.stl'))).rejects.toThrow('GLB, OBJ or PNG');
  });

  test('a cancelled export leaves no file', async () => {
    const folder = tempFolder({ ...files, 'model.obj': files['model.obj'] + sheetObj(130) });
    const stop = new AbortController();
    const report = () => readdirSync(folder).some((name) => name.startsWith('.out.obj')) && stop.abort();
    const request = { source: join(folder, 'model.obj'), target: join(folder, 'out.obj') };
    await expect(exportAsset(request, testContext({ task: { signal: stop.signal, report } }))).rejects.toThrow();
    expect(readdirSync(folder).sort()).toEqual(Object.keys(files).sort());
  });
});

describe('GLB', () => {
  test('a z-up model stands up, with its texture inside', async () => {
    const folder = tempFolder(modelFiles());
    await run(join(folder, 'Characters/Sign/Sign.xdb'), join(folder, 'a.glb'));
    const root = await validGlb(join(folder, 'a.glb'));
    const [primitive] = root.listMeshes()[0].listPrimitives();
    expect(primitive.getAttribute('POSITION')?.getMax([])).toEqual([1, 1, 0]);
    expect(primitive.getAttribute('NORMAL')?.getElement(0, [])[2]).toBeCloseTo(1);
    expect([...decode(root.listTextures()[0].getImage()!).data.slice(0, 4)]).toEqual(RED);
    expect(primitive.getMaterial()?.getAlphaMode()).toBe('MASK');
  });

  test('an opacity map becomes alpha, map options move the UVs, and what is left out is named', async () => {
    const files = paintedSquares('map_Kd -s 2 3 c.png\nmap_d d.png\nbump d.png', 'Kd 7 -1 0\nillum 0');
    const folder = tempFolder({ ...files, 'c.png': pngOf([GREEN]), 'd.png': pngOf([BLACK, WHITE]) });
    const { diagnostics } = await run(join(folder, 'model.obj'), join(folder, 'a.glb'));
    const root = await validGlb(join(folder, 'a.glb'));
    expect([...decode(root.listTextures()[0].getImage()!).data]).toEqual([0, 255, 0, 0, ...GREEN]);
    expect(root.listMeshes()[0].listPrimitives()[0].getAttribute('TEXCOORD_0')?.getMin([])).toEqual([0, -2]);
    expect(diagnostics.at(-1)?.message).toContain('bump');
  });
});

describe('helio export', () => {
  const mips = ddsFile({ width: 2, height: 1, mipCount: 2, dxgi: 28 }, [...RED, ...GREEN, ...BLUE]);

  test('a top view names a tile texture that it cannot read', async () => {
    const folder = tempFolder({
      ...modelFiles(),
      'Textures/Red.dds': 'damaged',
      'MapObjects/_(AdvMapTile)/Grass.xdb': '<AdvMapTile><Texture href="/Textures/Red.xdb"/></AdvMapTile>',
      'Maps/Multiplayer/Duel/GroundTerrain.bin': terrainFile(),
    });
    const { diagnostics } = await run(join(folder, 'Maps/Multiplayer/Duel/GroundTerrain.bin'), join(folder, 'a.png'));
    expect(diagnostics).toMatchObject([{ severity: 'warning', message: expect.stringContaining('Red.dds') }]);
  });

  test('writes a mip, a rendered model and a top view', () => {
    const cwd = tempFolder({ 'a.dds': mips, 'a.obj': square(), 'GroundTerrain.bin': terrainFile(8) });
    expect(helio(['export', 'a.dds', 'mip.png', '--mip', '1'], { cwd })).toMatchObject({ status: 0, stdout: '' });
    expect(pixels(cwd, 'mip.png')).toEqual(BLUE);
    for (const [source, side] of [
      ['a.obj', 1024],
      ['GroundTerrain.bin', 64],
    ] as const) {
      expect(helio(['export', source, 'b.png', '--force'], { cwd }).status).toBe(0);
      const { width, data } = decode(readFileSync(join(cwd, 'b.png')));
      expect([width, data[(side * side + side) * 2 + 3]]).toEqual([side, 255]);
    }
  });

  test.for(['dds', 'ktx2'])('a %s has the bytes of a cook, or the format that is asked for', (container) => {
    const flat = pngOf(Array(4).fill([128, 128, 255, 255]));
    const rules = JSON.stringify({ rules: [{ match: 'ruled.ppm', role: 'data' }] });
    const told = { ...paintedSquares('map_Ns shine.ppm'), 'shine.ppm': ppm(), 'helio.json': rules, 'ruled.ppm': ppm() };
    const cwd = tempFolder({ 'a.ppm': ppm(), 'a_normal.png': flat, ...told });
    expect(helio(['cook', '.', '--container', container, '--out', 'cooked'], { cwd }).status).toBe(0);
    for (const source of ['a.ppm', 'a_normal.png', 'shine.ppm', 'ruled.ppm']) {
      const name = source.replace(/\w+$/, container);
      expect(helio(['export', source, name], { cwd }).status).toBe(0);
      expect(readFileSync(join(cwd, name))).toEqual(readFileSync(join(cwd, 'cooked', name)));
    }
    expect(helio(['export', 'a.ppm', `b.${container}`, '--format', 'bc7'], { cwd }).status).toBe(0);
    const info = JSON.parse(helio(['info', '--json', `b.${container}`], { cwd }).stdout);
    expect(info).toMatchObject({ pixelFormat: expect.stringContaining('BC7'), mipCount: 4 });
  });

  test('a float image gets the sRGB curve and the exposure, and its mean is that of the stored values', () => {
    const cwd = tempFolder({
      'a.pfm': Buffer.concat([Buffer.from('PF\n1 1\n-1\n'), Buffer.from(Float32Array.of(0, 1, 4).buffer)]),
    });
    const { stderr } = helio(['export', 'a.pfm', 'a.png', '--exposure', '-1'], { cwd });
    expect([pixels(cwd, 'a.png'), stderr]).toEqual([[0, 188, 255, 255], expect.stringMatching(/warning.*clip/i)]);
    expect(JSON.parse(helio(['info', '--json', '--stats', 'a.pfm'], { cwd }).stdout).mean).toEqual([0, 1, 4]);
  });

  test('a picture has straight alpha, and says which faces and bits it lacks', async () => {
    const layers = ddsFile({ width: 1, height: 1, dxgi: 28, arraySize: 2 }, [64, 32, 0, 128, ...GREEN]);
    layers[144] = 2; // DDS_ALPHA_MODE_PREMULTIPLIED
    const folder = tempFolder({ 'a.dds': layers, 'b.pgm': 'P2 1 1 65535 300\n' });
    const said = async (source: string) =>
      (await run(join(folder, source), join(folder, 'c.png'))).diagnostics.at(-1)?.message;
    expect([await said('a.dds'), pixels(folder, 'c.png')]).toEqual([
      expect.stringContaining('first of 2'),
      [128, 64, 0, 128],
    ]);
    expect(await said('b.pgm')).toContain('8 bits');
  });

  test('a creature is exported in the pose of a clip', async () => {
    const cwd = tempFolder(creatureFiles());
    const posed = (time: string) =>
      helio(['export', 'Characters/Sign/Sign.xdb', 'a.obj', '--clip', 'move', '--time', time], { cwd });
    expect(posed('2')).toMatchObject({ status: 1, stderr: expect.stringContaining('lasts 1 seconds') });
    expect(posed('0.5').status).toBe(0);
    expect((await modelAt(join(cwd, 'a.obj'))).bounds?.max[0]).toBeCloseTo(1.5);
  });

  test.each([
    [['a.dds', 'b.png', '--format', 'bc1'], 1, 'no choice of pixel format'],
    [['a.dds', 'b.dds', '--exposure', '1'], 1, 'as a picture'],
    [['a.dds', 'b.png', '--clip', 'move'], 1, 'Only a model'],
    [['a.obj', 'b.obj', '--clip', 'move'], 1, 'no clip named move'],
    [['a.obj', 'b.obj', '--time', '1'], 1, 'needs --clip'],
    [['a.dds', 'b.png', '--mip', '2'], 1, 'has 2 mips'],
    [['a.dds', 'b.glb'], 1, '.png'],
    [['none.obj', 'b.glb'], 1, 'does not exist'],
    [['a.obj', 'b.png', '--face', '1'], 1, 'Only a texture'],
    [['a.dds', 'b.gif'], 2, '.glb, .png, .obj, .dds or .ktx2'],
    [['a.dds', 'b.png', '--mip', 'x'], 2, 'whole number'],
  ])('%j exits %i and writes nothing', (args, status, cause) => {
    const cwd = tempFolder({ 'a.dds': mips, 'a.obj': square() });
    expect(helio(['export', ...args], { cwd })).toMatchObject({ status, stderr: expect.stringContaining(cause) });
    expect(readdirSync(cwd)).toHaveLength(2);
  });
});

describeCorpus('export of the corpus', () => {
  test('every model gives a valid GLB, and an OBJ with the same corners', async () => {
    const folder = tempFolder();
    // A geometry file is drawn with its model document's materials, so the documents need no turn of their own.
    const sources = corpusFiles().filter((path) => /\.(obj|hmesh)$|\/Geometries\//.test(path));
    expect(sources.length).toBeGreaterThan(70);
    for (const source of sources) {
      const model = await modelAt(source);
      const expectedCorners = corners(model);
      if (expectedCorners.length === 0) {
        await expect(run(source, join(folder, 'a.glb'))).rejects.toThrow('nothing to export');
        continue;
      }
      await run(source, join(folder, 'a.glb'));
      const primitives = (await validGlb(join(folder, 'a.glb'))).listMeshes().flatMap((mesh) => mesh.listPrimitives());
      expect(
        primitives.reduce((sum, primitive) => sum + primitive.getIndices()!.getCount() * 3, 0),
        source,
      ).toBe(expectedCorners.length);
      await run(source, join(folder, 'a.obj'));
      const again = corners(await modelAt(join(folder, 'a.obj')));
      expect(Buffer.from(again.buffer).equals(Buffer.from(expectedCorners.buffer)), source).toBe(true);
    }
  });

  test('a cube face has the pixels that Pillow decodes', async () => {
    const target = join(tempFolder(), 'a.png');
    const { surfaceSha256 } = expected().dds['dds/cubemap.dds'];
    await run(corpusPath('dds/cubemap.dds'), target, { face: 3 });
    expect(
      createHash('sha256')
        .update(Uint8Array.from(pixels(target)))
        .digest('hex'),
    ).toBe(surfaceSha256[3][0]);
  });
});

test('an export names the layers and the blending that it leaves out', async () => {
  const paint = xml('<Material><AddPlaced>true</AddPlaced></Material>');
  const root = tempFolder({ ...modelFiles(), 'Characters/Sign/Paint.(Material).xdb': paint, 'a.exr': exr('zip') });
  const messages = async (source: string, target: string) =>
    (await run(join(root, source), join(root, target))).diagnostics.map(({ message }) => message).join();
  expect(await messages('a.exr', 'b.dds')).toContain('one of 4 layers');
  for (const target of ['b.glb', 'b.obj'])
    expect(await messages('Characters/Sign/Sign.xdb', target)).toContain('no additive blending');
});
