import { type Fact, firstFew } from '../../asset/description';
import { AssetError, type Diagnostic } from '../../asset/diagnostics';
import type { Texture } from '../../asset/texture';
import { type ImageHeader, type Pixels, readerOf, textureOf } from '../imageCodec';
import { readStruct, sizeOf } from '../struct';
import { BOX, type Contents, findAttribute, type Part, readContents, TYPE_NAMES } from './header';
import { type Layer, layersOf } from './layers';
import { readLayer } from './pixels';
import { records } from './records';

interface ExrHeader extends ImageHeader {
  contents: Contents;
  layers: Layer[];
  shown: number;
}

const MAX_LISTED_LAYERS = 12;
/** The x and y of red, green, blue and white. */
const REC_709 = [0.64, 0.33, 0.3, 0.6, 0.15, 0.06, 0.3127, 0.329];

const listText = (names: string[]): string => firstFew(names, MAX_LISTED_LAYERS);

function windowFacts(part: Part): Fact[] {
  const stored = findAttribute(part, 'displayWindow')?.value;
  if (stored?.length !== sizeOf(BOX)) return [];
  const { left, top, right, bottom } = readStruct(stored, 0, BOX);
  const [x, y, width, height] = [part.left - left, part.top - top, right - left + 1, bottom - top + 1];
  if (x === 0 && y === 0 && width === part.width && height === part.height) return [];
  return [{ label: 'Data window', value: `At ${x}, ${y} in a frame of ${width} × ${height}` }];
}

function hasOtherPrimaries(part: Part): boolean {
  const stored = findAttribute(part, 'chromaticities')?.value;
  return (
    stored?.length === 4 * REC_709.length &&
    REC_709.some((value, at) => Math.abs(value - stored.readFloatLE(4 * at)) > 0.002)
  );
}

function headerOf(contents: Contents, layers: Layer[], shown: number): ExrHeader {
  const { name, slots, channels } = layers[shown];
  const part = contents.parts[layers[shown].part];
  const { width, height, mipCount, compression, isTiled } = part;
  const names = layers.map((layer) => layer.name);
  const layerFacts =
    layers.length > 1
      ? [
          { label: 'Layer', value: name },
          { label: 'Other layers', value: listText(names.toSpliced(shown, 1)) },
        ]
      : [];
  const storedAs = [TYPE_NAMES[slots[0]!.pixelType], compression !== 'none' && compression, isTiled && 'tiled'];
  return {
    width,
    height,
    mipCount,
    storedAs: storedAs.filter(Boolean).join(', '),
    channels,
    pixelFormat: 'rgba32f',
    facts: [...layerFacts, ...windowFacts(part)],
    data: { compression, layers: names },
    contents,
    layers,
    shown,
  };
}

function readHeader(file: Buffer): ExrHeader {
  const contents = readContents(file);
  const layers = layersOf(contents.parts);
  if (layers.length > 0) return headerOf(contents, layers, 0);
  const message = 'This is a deep EXR, with many samples in each pixel, which is not read. Flatten it.';
  throw new AssetError(message, { offset: contents.parts[0].start });
}

function readPixels(file: Buffer, { contents, layers, shown }: ExrHeader, diagnostics: Diagnostic[]): Pixels {
  const part = contents.parts[layers[shown].part];
  const notes = [
    contents.parts.some(({ isDeep }) => isDeep) && 'The deep parts of this file are not read.',
    part.hasOtherLevels && 'Only the largest level is read, since the others do not have the sizes of mips.',
    hasOtherPrimaries(part) &&
      'The primaries are not those of sRGB and Rec. 709. The values are used as they are stored.',
  ];
  for (const message of notes) if (message) diagnostics.push({ severity: 'info', message });
  const pixels = readLayer(file, contents, layers[shown], diagnostics);
  if (layers.length === 1) return pixels;
  const decodeLayer = (index: number): Texture => {
    const header = headerOf(contents, layers, index);
    return textureOf(header, readPixels(file, header, []));
  };
  return { ...pixels, layers: { names: layers.map(({ name }) => name), shown }, decodeLayer };
}

export const reader = readerOf({ readHeader, readPixels, records });
