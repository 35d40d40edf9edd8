// Small valid files of every format that we parse ourselves, for the fuzzer to damage.
import { Uint8ArrayReader, Uint8ArrayWriter, ZipWriter } from '@zip.js/zip.js';
import { ddsBytes } from '../../scripts/samples/ddsFile';
import { terrainBytes } from '../../scripts/samples/gameData';
import { SURFACE } from '../../scripts/samples/island';
import { geometryBytes } from '../../scripts/samples/modelFiles';
import { PAINTS, rasterise, sunDecal } from '../../scripts/samples/paint';
import { SHAPES } from '../../scripts/samples/shapes';
import { encodePng } from '../../src/formats/png/writer';
import { newFileDraft, RecordDraft, u32Draft } from '../../src/homm5/container/writer';
import { checkTypes } from '../../src/homm5/mod/documentRules';
import { defaultContent, parseSchema, SCHEMA_NAME } from '../../src/homm5/xdb/schema';
import { printDocument } from '../../src/homm5/xdb/write';
import { parseXml } from '../../src/homm5/xdb/xml';
import { typeText } from '../../src/homm5/xdbText/completion';
import { defaultRegistry } from '../../src/index';
import { decodeText } from '../../src/io/text';
import { typesXml } from '../support/homm5';
import { binaryPly, binaryStl, packedGlb, richGltf, TEXT_OFF, TEXT_PLY, TEXT_STL } from '../support/modelSamples';
import { imageSeeds } from '../support/imageFiles';
import { ANIMATION, creatureFiles, SKELETON, withCompressedSection } from '../support/creature';

export interface Seed {
  /** The file that is damaged. */
  name: string;
  bytes: Uint8Array;
  /** The file that is opened, where that is another. */
  opened?: string;
  neighbours?: Record<string, Uint8Array>;
  /** For a file that is no asset: takes the place of opening it. */
  use?(bytes: Uint8Array): void;
}

const text = (content: string) => new Uint8Array(Buffer.from(content, 'latin1'));
const ramp = (length: number) => String.fromCharCode(...Array.from({ length }, (_, index) => (index * 37) % 251));

const OBJ = text(`mtllib a.mtl
o box
v 0 0 0 1 0 0
v 2 0 0 0 1 0
v 2 2 0.5 0 0 1
v 1 .5 0 1 1 1
v 0 2e0 \\
  0 0 0 0
vt 0 0
vt 1 1
vn 0 0 1
usemtl red
s 1
f 1/1/1 2/2/1 3/1/1 4/2/1 5/1/1
g side
s off
f -1//1 -2//1 -3//1 # note
f 1 2 3
l 1 2 3
p 4
`);
const MTL = text(
  'newmtl red\nKd 1 0 0\nKs .5 .5 .5\nNs 10\nd 0.5\nillum 2\nmap_Kd -o 0 1 -s 2 2 -clamp on "a b.ppm"\nbump -bm 2 a b.ppm\n',
);
const PPM = text(`P6\n# note\n4 3\n255\n${ramp(36)}`);
const GUID = '01234567-89AB-CDEF-0123-456789ABCDEF';
const MODEL =
  text(`<?xml version="1.0"?><Model><Materials><Item href="#n:inline(Material)"><Material><Texture href="t.xdb#xpointer(/Texture)"/>
<AlphaMode>AM_OPAQUE</AlphaMode></Material></Item></Materials><Geometry href="#n:inline(Geometry)"><Geometry><uid>${GUID}</uid>
<MaterialQuantities><Item>1</Item></MaterialQuantities><MeshNames><Item>trunk</Item></MeshNames></Geometry></Geometry></Model>`);
const MAP =
  text(`<AdvMapDesc><TileX>3</TileX><TileY>3</TileY><objects><Item href="#n:inline(AdvMapStatic)" id="a"><AdvMapStatic>
<Pos><x>1</x><y>2.5</y><z>0</z></Pos><Rot>1</Rot><Floor>0</Floor><Shared href="/s.xdb#xpointer(/AdvMapStaticShared)"/></AdvMapStatic></Item>
<Item href="#xpointer(id(a)/AdvMapStatic)"/></objects><GroundTerrainFileName href="GroundTerrain.bin"/></AdvMapDesc>`);

async function zipOf(files: Record<string, Uint8Array>, options: object) {
  const zip = new ZipWriter(new Uint8ArrayWriter(), {
    useWebWorkers: false,
    lastModDate: new Date(2020, 0),
    ...options,
  });
  for (const [name, bytes] of Object.entries(files)) await zip.add(name, new Uint8ArrayReader(bytes));
  return zip.close();
}

/** The same blocks under another FourCC, or under a DX10 header. */
function ddsAs(fourCc: string, dxgiFormat?: number): Uint8Array {
  const bytes = ddsBytes(rasterise(8, 8, sunDecal));
  bytes.set(text(fourCc), 84);
  const extension = dxgiFormat ? new Uint8Array(Uint32Array.of(dxgiFormat, 3, 0, 1, 0).buffer) : new Uint8Array();
  return new Uint8Array(Buffer.concat([bytes.subarray(0, 128), extension, bytes.subarray(128), text(ramp(300))]));
}

function maskedDds(): Uint8Array {
  const bytes = ddsAs('\0\0\0\0');
  bytes.set(new Uint8Array(Uint32Array.of(0x41, 0, 16, 0x7c00, 0x3e0, 0x1f, 0x8000).buffer), 80);
  return bytes;
}

/** All that is done with a types.xml: checking documents, and making and describing fields. */
function useSchema(bytes: Uint8Array): void {
  const schema = parseSchema(decodeText(bytes));
  checkTypes(parseXml(decodeText(MODEL)).root, schema, () => {});
  for (const type of schema.classes.values()) {
    for (const field of type.fields.values()) typeText(field.type);
    checkTypes(parseXml(printDocument(type.name, defaultContent(type))).root, schema, () => {});
  }
}

export async function seedsByFormat(): Promise<Record<string, Seed[]>> {
  const cook = (name: string, bytes: Uint8Array, options = {}) =>
    defaultRegistry().run(`/${name}`, bytes, {
      target: 'desktop',
      compress: true,
      readDependency: () => MTL,
      ...options,
    }).payload;
  const named = (name: string, ...contents: Uint8Array[]) => contents.map((bytes) => ({ name, bytes }));
  const [opaque, cutOut] = [PAINTS.rock, sunDecal].map((paint) => encodePng(rasterise(7, 5, paint)));
  const terrain = terrainBytes({ ...SURFACE, layers: SURFACE.layers.slice(0, 2) }, 3);
  const geometry = geometryBytes(SHAPES.Cottage().slice(2));
  const root = {
    [`bin/Geometries/${GUID}`]: geometry,
    'GroundTerrain.bin': terrain,
    'm.xdb': MODEL,
    't.xdb': text('<Texture><DestName href="t.dds"/></Texture>'),
    's.xdb': text(
      '<AdvMapStaticShared><Model href="m.xdb#xpointer(/Model)"/><blockedTiles><Item><x>0</x><y>1</y></Item></blockedTiles></AdvMapStaticShared>',
    ),
  };
  const { draft, json } = richGltf();
  const creature = Object.fromEntries(
    Object.entries(creatureFiles()).map(([name, content]) => [
      name,
      typeof content === 'string' ? text(content) : content,
    ]),
  );
  const members = { 'Maps/a.ppm': PPM, 'b.obj': OBJ };
  const archives = await Promise.all(
    [{}, { level: 0, dataDescriptor: false }, { zip64: true }].map((options) => zipOf(members, options)),
  );

  return {
    netpbm: named(
      'a.ppm',
      PPM,
      ...[
        'P1 3 2 0 1 0\n101',
        'P2\n2 2\n# c\n15\n0 5\n10 15\n',
        'P3 2 1 1023 0 1 2 1021 1022 1023\n',
        `P4 10 2 ${ramp(4)}`,
        `P5 2 2 65535\n${ramp(8)}`,
      ].map(text),
      text(`P7\nWIDTH 2\nHEIGHT 2\nDEPTH 4\nMAXVAL 255\nTUPLTYPE RGB_ALPHA\nENDHDR\n${ramp(16)}`),
      text(`PF\n2 1\n-1.0\n${ramp(24)}`),
      new Uint8Array(Buffer.from('\ufeffP3\r\n1 2\r\n255\r\n1 2 3\r\n4 5 6\r\n', 'utf16le')),
    ),
    ...imageSeeds(),
    dds: named(
      'a.dds',
      ...['DXT1', 'DXT3', 'DXT5', 'ATI1', 'ATI2', 'RXGB'].map((fourCc) => ddsAs(fourCc)),
      ddsAs('DX10', 98),
      ...[28, 31, 67, 95, 96].map((format) => ddsAs('DX10', format)),
      maskedDds(),
    ),
    htex: named(
      'a.htex',
      cook('a.png', opaque, { compress: false }),
      ...[opaque, cutOut].flatMap((png) => ['desktop', 'mobile'].map((target) => cook('a.png', png, { target }))),
    ),
    obj: [{ name: 'a.obj', bytes: OBJ, neighbours: { 'a.mtl': MTL, 'a b.ppm': PPM } }],
    mtl: [{ name: 'a.mtl', bytes: MTL, opened: 'a.obj', neighbours: { 'a.obj': OBJ, 'a b.ppm': PPM } }],
    gltf: [...named('a.glb', draft.glb(json), await packedGlb()), ...named('a.gltf', text(draft.gltf(json)))],
    ply: named('a.ply', text(TEXT_PLY), binaryPly('LE'), binaryPly('BE')),
    stl: named('a.stl', text(TEXT_STL), binaryStl('COLOR=1234', [31, 0x8000])),
    off: named('a.off', text(TEXT_OFF), text('STCNOFF\n1 0 0\n1 2 3 0 2 0 1 .2 0 1 .5 .25\n')),
    hmesh: named(
      'a.hmesh',
      cook('a.glb', draft.glb(json)),
      cook('a.obj', OBJ),
      cook('a.obj', text('v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n')),
    ),
    terrain: named('GroundTerrain.bin', terrain),
    geometry: named(GUID, geometry),
    granny: named(
      'a',
      ...[1, 2].map((method) => withCompressedSection(creature[ANIMATION], method)),
      creature[SKELETON],
    ),
    creature: [{ name: SKELETON, bytes: creature[SKELETON], opened: 'Characters/Sign/Sign.xdb', neighbours: creature }],
    container: named(
      'other.bin',
      newFileDraft([
        new RecordDraft(7, [u32Draft(1, 2), new RecordDraft(2, [new RecordDraft(3, text(ramp(140)))])]),
      ]).serialise(),
    ),
    xdb: [MODEL, MAP].map((bytes) => ({ name: 'a.xdb', bytes, neighbours: root })),
    types: [{ name: SCHEMA_NAME, bytes: text(typesXml().replace(/\r\n\t*/g, '')), use: useSchema }],
    zip: archives.flatMap((bytes) => [
      { name: 'a.h5m', bytes },
      { name: 'a.h5m', bytes, opened: 'a.h5m/Maps/a.ppm' },
    ]),
  };
}
