import { expect, test } from 'vitest';
import { parseMtl } from '../../../src/formats/obj/mtl';
import { candidatesFor, libraryNames, parseMapArgument } from '../../../src/formats/obj/names';
import { prepareForRuntime } from '../../../src/mesh/prepare';
import { cleanObj, openObj, TRIANGLE_POSITIONS, utf16 } from './support';

const materialOf = (statements: string) => parseMtl(`newmtl m\n${statements}`).materials[0].material;
const objUsing = (library: string, material = 'm') =>
  `mtllib ${library}\n${TRIANGLE_POSITIONS}usemtl ${material}\nf 1 2 3\n`;

test.each<[string, object]>([
  [
    'Kd 0.1 0.2 0.3 # grey\nka 0.5\nKs 2 0 -1\nKe 0 1 0',
    { diffuse: [0.1, 0.2, 0.3], ambient: [0.5, 0.5, 0.5], specular: [1, 0, 0], emissive: [0, 1, 0] },
  ],
  ['Ns 96\nillum 0', { shininess: 96, lighting: 'unlit' }],
  ['Pr 0.25\nPm 2', { pbr: { roughness: 0.25, metallic: 1 } }],
  ['map_Pr -imfchan g a.png', { pbr: { roughness: 1, metallic: 0 }, maps: { roughness: { channel: 1 } } }],
  ['illum 1', { lighting: 'diffuse' }],
  ['illum 7', { lighting: 'specular' }],
  ['Tr 0.25', { opacity: 0.75 }],
  ['Tr 1', { opacity: 1 }],
  ['d -halo 0.5\nTr 0.9', { opacity: 0.5 }],
  ['Kd 0 0 0\nmap_Kd a.png\nmap_Ke b.png', { diffuse: [1, 1, 1], emissive: [1, 1, 1] }],
  ['Kd 0.5 0.5 \\\r\n 0.25\rmap_Kd a.png', { diffuse: [0.5, 0.5, 0.25] }],
  [
    'map_Bump b.png\nnorm n.png\nmap_d o.png',
    { maps: { bump: { name: 'b.png' }, normal: { name: 'n.png' }, opacity: { name: 'o.png' } } },
  ],
])('%j', (statements, material) => {
  expect(materialOf(statements)).toMatchObject(material);
});

test.each<[string, object]>([
  ['my  wall.png', { name: 'my  wall.png' }],
  ['"a -s 1.png"', { name: 'a -s 1.png' }],
  [
    '-o 0.5 -s 2 3 1 -clamp on 01 wall.png',
    { name: '01 wall.png', offset: [0.5, 0], scale: [2, 3], clamp: [true, true] },
  ],
  ['-imfchan r -mm 0 1 bump.jpg -bm 1.5', { name: 'bump.jpg', strength: 1.5 }],
  ['wall - Copy.png', { name: 'wall - Copy.png' }],
])('map %s', (argument, map) => {
  expect(parseMapArgument(argument)).toEqual(map);
});

test.each([
  ['a.mtl b.MTL', ['a.mtl', 'b.MTL']],
  ['my model v1.2.mtl other one.mtl', ['my model v1.2.mtl', 'other one.mtl']],
  [`"a b.txt" 'c d.mtl'`, ['a b.txt', 'c d.mtl']],
  ["Bob's house.mtl", ["Bob's house.mtl"]],
])('mtllib %s', (argument, names) => {
  expect(libraryNames(argument)).toEqual(names);
});

test.each([
  'Maps\\My Wall.PNG',
  '"maps/my wall.png"',
  'maps/my\\ wall.png',
  'C:\\Users\\ann\\project\\maps\\my wall.png',
  '/home/ann/maps/my wall.png',
  '//maps/my wall.png',
])('finds the texture %s', async (name) => {
  const { materials } = await cleanObj(objUsing('LIB\\Paint.mtl'), {
    'lib/paint.mtl': `newmtl m\nmap_Kd ${name}`,
    'maps/my wall.png': '',
  });
  expect(materials[0].maps.diffuse!.path).toBe('/memory/maps/my wall.png');
});

test('a share or a URL is looked for only beside the file', () => {
  for (const name of ['\\\\server\\share\\a.png', 'https://example.invalid/a.png']) {
    expect(candidatesFor(name, '/models/a.mtl').map((candidate) => candidate.name)).not.toContainEqual(
      expect.stringMatching(/^\/|:/),
    );
  }
});

test('names keep their spaces and hashes, in any encoding', async () => {
  const { parts } = await cleanObj(objUsing('a.mtl', 'Дуб #25 # wood'), {
    'a.mtl': utf16('newmtl Дуб\r\nnewmtl Дуб #25\r\n'),
  });
  expect(parts[0].material).toBe(1);
});

test('warnings are on the right file and line, and the mesh is drawn', async () => {
  const library = 'newmtl m\nKd 1,0 0 0\nmap_Kd gone.png\nnewmtl m\n';
  const { model, diagnostics, dependencies } = await openObj(objUsing('a.mtl gone.mtl'), { 'a.mtl': library });
  expect(diagnostics.map(({ severity, file, line }) => [severity, file, line]).sort()).toEqual([
    ['warning', undefined, 1],
    ...[2, 3, 4].map((line) => ['warning', '/memory/a.mtl', line]),
  ]);
  expect(dependencies).toEqual(expect.arrayContaining(['/memory/a.mtl', '/memory/gone.mtl', '/memory/gone.png']));
  expect(model.parts).toMatchObject([{ material: 0, count: 1 }]);
});

test('a material that no library defines keeps its name', async () => {
  const { model, diagnostics } = await openObj(objUsing('a.mtl', 'other'), { 'a.mtl': 'newmtl m\n' });
  expect(diagnostics).toMatchObject([{ severity: 'warning', line: 5 }]);
  expect(model.parts).toMatchObject([{ material: -1, missingMaterial: 'other' }]);
});

test('a file that is no library is not quoted', async () => {
  const { diagnostics } = await openObj(objUsing('notes.txt'), { 'notes.txt': 'my diary\n' });
  expect(diagnostics).toMatchObject([{ line: 1, message: expect.not.stringContaining('diary') }]);
});

test('names in a legacy code page are told apart by their bytes', async () => {
  const legacy = (text: string) => Buffer.from(text, 'latin1');
  const { parts, materials } = await cleanObj(legacy(`o \xe4\n${objUsing('a.mtl', '\xf1\xe8')}`), {
    'a.mtl': legacy('newmtl \xea\xf0\nnewmtl \xf1\xe8 # \xff\n'),
  });
  expect([parts[0].material, parts[0].object, materials[1].name]).toEqual([1, '\uFFFD', '\uFFFD\uFFFD']);
});

test('without usemtl, the only material is used, and several are named as unused', async () => {
  const scan = `mtllib a.mtl\n${TRIANGLE_POSITIONS}f 1 2 3\n`;
  expect((await cleanObj(scan, { 'a.mtl': 'newmtl m\n' })).parts[0].material).toBe(0);
  expect((await openObj(scan, { 'a.mtl': 'newmtl m\nnewmtl n\n' })).diagnostics).toMatchObject([
    { severity: 'warning', line: 1 },
  ]);
});

test('the images of a material that the model does not use are not looked for, and a cook leaves it out', async () => {
  const library = 'newmtl other\nmap_Kd gone.png\nnewmtl m\n';
  const { model, diagnostics, dependencies } = await openObj(objUsing('a.mtl'), { 'a.mtl': library });
  expect([diagnostics, dependencies]).toEqual([[], ['/memory/a.mtl']]);
  expect(prepareForRuntime(model, {})).toMatchObject({ materials: [{ name: 'm' }], parts: [{ material: 0 }] });
});
