// Stand-ins for the game's own data, at its sizes: documents of the usual kinds, and a map.
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'pathe';
import { printDocument } from '../../src/homm5/xdb/write';
import {
  descriptor,
  type Files,
  geometryFile,
  items,
  mapObject,
  modelFiles,
  terrainFile,
  typesXml,
  xml,
} from '../../test/support/homm5';

export const guidOf = (index: number): string =>
  `${index.toString(16).toUpperCase().padStart(8, '0')}-0000-4000-8000-123456789ABC`;

/** About a kilobyte of fields that nobody looks at, as real documents have. */
const FILLER = Array.from({ length: 30 }, (_, field) => `\t<Field${field}>${field * 0.37}</Field${field}>\n`).join('');

/** Of every twelve documents one is a model and one a geometry. Model `n` leads to `guidOf(n)`. */
export function* documents(count: number): Generator<[name: string, content: string]> {
  for (let index = 0; index < count; index++) {
    const model = Math.floor(index / 12);
    const stem = `_(Model)/Set${model % 40}/Group${model % 601}/Thing${model}`;
    if (index % 12 === 0) {
      const materials = `<Materials><Item href="Thing${model}.2.xdb#xpointer(/Material)"/></Materials>`;
      yield [
        `${stem}.xdb`,
        xml(`<Model>${materials}<Geometry href="Thing${model}-geom.xdb#xpointer(/Geometry)"/></Model>`),
      ];
    } else if (index % 12 === 1) {
      const body = `<uid>${guidOf(model)}</uid>${FILLER}<MaterialQuantities>${items(1)}</MaterialQuantities>`;
      yield [`${stem}-geom.xdb`, xml(`<Geometry>${body}</Geometry>`)];
    } else {
      yield [`${stem}.${index % 12}.xdb`, xml(`<Material>${FILLER}</Material>`)];
    }
  }
}

/** A map whose objects are of 500 kinds, every one of which resolves to a model. */
export function mapWithObjects(count: number): Files {
  const more =
    '\n<Rot>1.57</Rot>\n<Floor>0</Floor>\n<Name/>\n<CombatScript/>\n<pointLights/>\n<IsRemovable>false</IsRemovable>\n';
  const shared = (kind: number) => `MapObjects/Set${kind % 20}/Thing${kind}.(AdvMapStaticShared).xdb`;
  const objects = Array.from({ length: count }, (_, index) =>
    mapObject(`/${shared(index % 500)}#xpointer(/AdvMapStaticShared)`, index % 176, (index * 7) % 176, more),
  );
  const kinds = Array.from({ length: 500 }, (_, kind) => [
    shared(kind),
    xml(
      `<AdvMapStaticShared><Model href="/_(Model)/Set0/Group0/Thing0.xdb#xpointer(/Model)"/>${FILLER}</AdvMapStaticShared>`,
    ),
  ]);
  return {
    ...Object.fromEntries([...kinds, ...documents(12)]),
    [`bin/Geometries/${guidOf(0)}`]: geometryFile(),
    'Maps/Large/map.xdb': descriptor(objects),
    'Maps/Large/GroundTerrain.bin': terrainFile(176),
  };
}

export function writeFolder(folder: string, files: Iterable<[string, string | Uint8Array]>): void {
  for (const [name, content] of files) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
}

/**
 * A mod without mistakes, in which every third reference crosses roots. Of twenty documents one each is a model, a
 * geometry, a material and a texture with their files, and the rest are objects of one to three kilobytes.
 */
export function* modFiles(count: number, rootCount: number): Generator<[name: string, content: string | Uint8Array]> {
  const [geometry, dds] = [geometryFile(), modelFiles()['Textures/Red.dds']];
  yield ['root0/types.xml', typesXml()];
  for (let thing = 0; thing < count / 20; thing++) {
    const stemOf = (index: number) => `_(Model)/Set${index % 40}/Group${index % 301}/Thing${index}`;
    const [root, name] = [`root${thing % rootCount}`, `Thing${thing}`];
    const link = (file: string, type: string) => ({ href: `${file}.xdb#xpointer(/${type})` });
    const documents = {
      Model: { Materials: [link(`${name}.Material`, 'Material')], Geometry: link(`${name}.Geometry`, 'Geometry') },
      Geometry: { uid: guidOf(thing), Size: { x: 1, y: 0, z: 1 }, NumMeshes: 1, MaterialQuantities: [1] },
      Material: { Texture: link(`${name}.Texture`, 'Texture'), Is2Sided: true, AlphaMode: 'AM_OPAQUE' },
      Texture: { DestName: { href: `${name}.dds` }, Format: 'TF_8888', Width: 4, Height: 4 },
    };
    for (const [type, content] of Object.entries(documents))
      yield [`${root}/${stemOf(thing)}.${type}.xdb`, printDocument(type, content)];
    yield [`${root}/${stemOf(thing)}.dds`, dds];
    yield [`${root}/bin/Geometries/${guidOf(thing)}`, geometry];
    for (let object = 0; object < 16; object++) {
      const Model = link(`/${stemOf(object % 3 === 0 ? thing >> 1 : thing)}.Model`, 'Model');
      const blockedTiles = Array.from({ length: 16 + 2 * object }, (_, tile) => ({
        x: (tile * thing) % 7,
        y: tile - object,
      }));
      yield [
        `${root}/MapObjects/Set${thing % 97}/${name}-${object}.xdb`,
        printDocument('AdvMapStaticShared', { Model, blockedTiles }),
      ];
    }
  }
}
