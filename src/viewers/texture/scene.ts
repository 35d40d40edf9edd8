import { createHash } from 'node:crypto';
import type { Rect } from '../../asset/links';
import { isBlockFormat, type RgbaImage, type Texture } from '../../asset/texture';
import {
  levelSize,
  type Extent,
  type Figures,
  type Histogram,
  type Layer,
  type PngRequest,
  type PickedBlock,
  type Point,
  type Sketch,
  type SketchRequest,
  type Tile,
  type TilePixels,
  tileRect,
  type TileRequest,
  topLevel,
  type Values,
} from './messages';
import { blockOffset, explainBlock } from '../../texture/blockInfo';
import { CODECS } from '../../texture/codecs';
import { differenceOf } from './difference';
import { extentOf } from './extent';
import { figuresOf } from './figures';
import { histogramOf } from './histogram';
import { type Plane, planesOf, storedValues } from './plane';
import type { Reference } from './reference';
import type { SentTiles } from './sentTiles';
import { shadedImage } from './tone';

/** A pixel is marked if any that it stands for is, so that a lone bad sample shows at every zoom. */
function faultTile(texture: Texture, { level, column, row }: TileRequest): TilePixels {
  const size = levelSize(texture, level);
  const { x: left, y: top, width, height } = tileRect(size, column, row);
  const { mask } = texture.badSamples ?? {};
  const data = new Uint8Array(width * height);
  const endX = left + width === size.width ? texture.width : (left + width) << level;
  const endY = top + height === size.height ? texture.height : (top + height) << level;
  for (let y = top << level; mask && y < endY; y++) {
    const rowStart = Math.min((y >> level) - top, height - 1) * width;
    for (let x = left << level; x < endX; x++) {
      if (mask[y * texture.width + x]) data[rowStart + Math.min((x >> level) - left, width - 1)] = 255;
    }
  }
  return { width, height, data, format: 'mask', maxValue: 255 };
}

/** One version of a picture and of its reference, from which the page takes what it needs. */
export class TextureScene {
  readonly extent?: Extent;
  private readonly planes: Plane[][];
  private readonly differences = new Map<Plane, Plane>();

  constructor(
    readonly version: number,
    private readonly texture: Texture,
    private readonly reference?: Reference,
    private readonly sent?: SentTiles,
  ) {
    this.planes = planesOf(texture);
    if (texture.pixelFormat === 'rgba16' || texture.pixelFormat === 'rgba32f')
      this.extent = extentOf(this.planes[0][0]);
  }

  plane(face: number, mip: number): Plane {
    return this.planes[face][mip];
  }

  tile(request: TileRequest): Tile {
    const pixels = request.layer === 'faults' ? faultTile(this.texture, request) : this.pixelTile(request);
    const hash = createHash('sha1').update(`${pixels.format} ${pixels.maxValue}`).update(pixels.data).digest('base64');
    if (hash === request.knownHash) return { hash };
    return this.sent?.trim(hash, pixels, request.knownHash) ?? { hash, pixels };
  }

  /** Nothing if the picture has no such surface. */
  sketch({ face, mip, gpuFormats }: SketchRequest): Sketch | undefined {
    const plane = this.planes.at(face)?.at(mip);
    if (!plane) return undefined;
    const address = { layer: 'picture', face, mip, level: topLevel(plane.surface), column: 0, row: 0 } as const;
    return { address, ...this.tile({ ...address, version: this.version, gpuFormats }) };
  }

  values(face: number, mip: number, rect: Rect): Values {
    const picture = this.plane(face, mip);
    const valuesOf = (plane: Plane): Float64Array => storedValues(plane, picture.surface, rect);
    return { picture: valuesOf(picture), reference: this.reference && valuesOf(this.reference.plane(face, mip)) };
  }

  damage(face: number): Figures[] | null {
    const { reference, texture } = this;
    const other = reference?.plane(face, 0).format;
    if (!reference || other?.width !== texture.width || other.height !== texture.height) return null;
    if (texture.finishedRows ?? other.finishedRows) return null;
    return this.planes[face].map((plane, mip) => figuresOf(plane, reference.plane(face, mip), reference.figureOptions));
  }

  block(face: number, mip: number, { x, y }: Point): PickedBlock | null {
    const { pixelFormat } = this.texture;
    if (!isBlockFormat(pixelFormat)) return null;
    const { width, height, data } = this.plane(face, mip).surface;
    const offset = blockOffset(pixelFormat, width, x, y);
    const bytes = (data as Uint8Array).subarray(offset, offset + CODECS[pixelFormat].blockBytes);
    const rect = { x, y, width: Math.min(4, width - x), height: Math.min(4, height - y) };
    return { ...explainBlock(pixelFormat, bytes), bytes, columns: rect.width, values: this.values(face, mip, rect) };
  }

  histogram(face: number, mip: number): Histogram {
    return histogramOf(this.plane(face, mip), this.extent);
  }

  badPixel(from: Point | null, step: number): Point | null {
    const { width, badSamples } = this.texture;
    const { mask = [] } = badSamples ?? {};
    const start = from ? from.y * width + from.x : step > 0 ? -1 : 0;
    for (let count = 1; count <= mask.length; count++) {
      const at = (start + count * step + 2 * mask.length) % mask.length;
      if (mask[at]) return { x: at % width, y: Math.floor(at / width) };
    }
    return null;
  }

  /** A layer as the page draws it. */
  image(request: PngRequest): RgbaImage {
    const { format, surface } = this.layerPlane(request).decoded();
    return shadedImage(surface, format.maxValue, request.tone);
  }

  private pixelTile(request: TileRequest): TilePixels {
    const plane = this.layerPlane(request).level(request.level);
    const part = plane.crop(tileRect(plane.surface, request.column, request.row));
    const staysAsItIs = (request.gpuFormats as string[]).includes(part.format.pixelFormat);
    const { surface, format } = staysAsItIs ? part : part.decoded();
    return { ...surface, format: format.pixelFormat, maxValue: format.maxValue };
  }

  private layerPlane({ layer, face, mip }: { layer: Layer; face: number; mip: number }): Plane {
    const picture = this.plane(face, mip);
    if (layer === 'picture' || !this.reference) return picture;
    const reference = this.reference.plane(face, mip);
    if (layer === 'reference') return reference;
    const difference =
      this.differences.get(picture) ??
      differenceOf(picture, reference, this.reference.figureOptions.skipHidden ?? false);
    this.differences.set(picture, difference);
    return difference;
  }
}
