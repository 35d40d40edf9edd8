import { countOf, type Description, type Fact } from './description';
import type { Vec3 } from './model';
import type { Floor, Terrain } from './terrain';

/** What the objects that name one `AdvMap…Shared` document have in common. */
export interface SharedObject {
  href: string;
  /** Where the shared document and its model document were found. `openAsset(modelPath)` gives a Model. */
  documentPath: string | null;
  modelPath: string | null;
  /** Tile offsets from the object, before rotation. */
  blockedTiles: [number, number][];
  activeTiles: [number, number][];
}

export interface MapObject {
  /** Its element: `AdvMapStatic`, `AdvMapTown`, ... */
  type: string;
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
  objects: MapObject[];
  shared: SharedObject[];
}

export function describeMap({ tilesX, tilesY, objects }: GameMap): Description {
  return {
    kind: 'map',
    summary: `${tilesX} × ${tilesY} tiles · ${countOf(objects.length, 'object')}`,
    facts: [],
    data: { tilesX, tilesY, objectCount: objects.length },
  };
}
