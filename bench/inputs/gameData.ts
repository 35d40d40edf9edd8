// Stand-ins for the game's own data, at its sizes: documents of the usual kinds, and a map.
import { descriptor, type Files, geometryFile, items, mapObject, terrainFile, xml } from '../../test/support/homm5';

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
