import { type Archive, describeArchive } from './archive';
import type { Description } from './description';
import { describeMap, type GameMap } from '../homm5/terrain/map';
import { describeModel, type Model } from './model';
import { describeTerrain, type Terrain } from '../homm5/terrain/terrain';
import { describeTexture, type Texture } from './texture';

type DrawnAsset = Texture | Model | Terrain | GameMap | Archive;

/** A file that we can name and tell facts about, but have no picture of. */
export interface RecognisedFile extends Description {
  kind: Exclude<Description['kind'], DrawnAsset['kind']>;
}

export type Asset = DrawnAsset | RecognisedFile;

export function describe(asset: Asset): Description {
  switch (asset.kind) {
    case 'texture':
      return describeTexture(asset);
    case 'mesh':
      return describeModel(asset);
    case 'terrain':
      return describeTerrain(asset);
    case 'map':
      return describeMap(asset);
    case 'archive':
      return describeArchive(asset);
    default:
      return asset;
  }
}
