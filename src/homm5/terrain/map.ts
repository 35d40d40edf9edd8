import { countOf, type Description, type Fact, formatCount } from '../../asset/description';
import type { Vec3 } from '../../asset/model';
import type { Daylight } from '../ground/look';
import { type Floor, FLOOR_LABELS, type Terrain } from './terrain';

/** What the objects that name one `AdvMap…Shared` document have in common. */
export interface SharedObject {
  href: string;
  /** The root element of the shared document, where that was found. */
  type?: string;
  /** Where the shared document and its model document were found. */
  documentPath: string | null;
  modelPath: string | null;
  /** What is drawn: the model, or the shared document itself where that has clips to pose the model with. */
  drawnPath: string | null;
  /** Tile offsets from the object, before rotation. */
  blockedTiles: [number, number][];
  activeTiles: [number, number][];
}

export interface MapObject {
  /** Its element: `AdvMapStatic`, `AdvMapTown`, ... */
  type: string;
  /** Its script name, or else that of its shared document. */
  name: string;
  /** x and y in tiles, z above the ground. */
  position: Vec3;
  /** Radians, counter-clockwise from above. */
  rotation: number;
  scale: number;
  floor: Floor;
  /** An index into `GameMap.shared`, or -1. */
  shared: number;
  /** Where its XML starts in the descriptor. */
  line: number;
  properties: Fact[];
}

export interface GameMap {
  kind: 'map';
  descriptorPath: string;
  tilesX: number;
  tilesY: number;
  floors: Partial<Record<Floor, { path: string; terrain: Terrain }>>;
  /** Of the floors whose own light was found, and is fit to work by. */
  lights: Partial<Record<Floor, Daylight>>;
  objects: MapObject[];
  shared: SharedObject[];
}

export function describeMap({ tilesX, tilesY, floors, objects, shared }: GameMap): Description {
  const size = `${tilesX} × ${tilesY} tiles`;
  const floorNames = Object.keys(floors) as Floor[];
  const count = (test: (object: MapObject) => unknown): number => objects.filter(test).length;
  const underground = count(({ floor }) => floor === 'underground');
  const objectsWithModel = count((object) => shared[object.shared]?.modelPath);
  return {
    kind: 'map',
    summary: `${size} · ${countOf(objects.length, 'object')}`,
    facts: [
      { label: 'Size', value: size },
      { label: 'Floors', value: floorNames.map((floor) => FLOOR_LABELS[floor]).join(', ') || 'none found' },
      { label: 'Objects', value: formatCount(objects.length) },
      { label: 'With a model', value: formatCount(objectsWithModel) },
    ],
    data: {
      tilesX,
      tilesY,
      objectCount: objects.length,
      objectsPerFloor: { surface: objects.length - underground, underground },
      objectsWithModel,
      floors: Object.fromEntries(floorNames.map((floor) => [floor, floors[floor]?.path])),
    },
  };
}
