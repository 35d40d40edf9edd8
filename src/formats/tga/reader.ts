import { AssetError } from '../../asset/diagnostics';
import { type ImageHeader, readerOf } from '../imageCodec';
import { endsEarly } from '../imageFaults';
import { leaf, readStruct, sizeOf, structRecord } from '../struct';
import { hasAnyAlpha, paletteRows, type RowsWith, surfaceOfRows, unpackMasks, type Unpack } from '../unpack';

const HEADER = {
  idLength: 'u8',
  hasPalette: 'u8',
  imageType: 'u8',
  paletteStart: 'u16',
  paletteLength: 'u16',
  paletteBits: 'u8',
  left: 'u16',
  bottom: 'u16',
  width: 'u16',
  height: 'u16',
  pixelBits: 'u8',
  descriptor: 'u8',
} as const;

const [ALPHA_BITS, RIGHT_TO_LEFT, TOP_FIRST] = [15, 16, 32];
const FOOTER = { size: 26, signature: 'TRUEVISION-XFILE.\0' };
/** In the extension area. The types below these two say that a pixel's spare bits are no alpha. */
const ALPHA_TYPE = { at: 494, straight: 3, premultiplied: 4 };

/** R, G, B and A, by the bits in a pixel or in a palette's entry. */
const COLOUR_MASKS: Partial<Record<number, number[]>> = {
  15: [0x7c00, 0x3e0, 0x1f, 0],
  16: [0x7c00, 0x3e0, 0x1f, 0x8000],
  24: [0xff0000, 0xff00, 0xff, 0],
  32: [0xff0000, 0xff00, 0xff, 0xff000000],
};
const GREY_MASKS: typeof COLOUR_MASKS = { 8: [0xff, 0xff, 0xff, 0], 16: [0xff, 0xff, 0xff, 0xff00] };

type TgaHeader = ImageHeader &
  Record<keyof typeof HEADER | 'colourBytes' | 'paletteOffset' | 'pixelOffset', number> & {
    isIndexed: boolean;
    masks: number[];
  };

function readHeader(file: Buffer): TgaHeader {
  const fields = readStruct(file, 0, HEADER);
  const { imageType, pixelBits, paletteBits } = fields;
  const kind = (['palette', 'colour', 'grey'] as const)[(imageType & 3) - 1];
  const isIndexed = kind === 'palette';
  const colourBits = isIndexed ? paletteBits : pixelBits;
  const masks = (kind === 'grey' ? GREY_MASKS : COLOUR_MASKS)[colourBits];
  if (!masks || (isIndexed && (pixelBits !== 8 || !fields.hasPalette))) {
    const what = `${pixelBits}-bit ${kind} pixels${isIndexed ? ` and a ${paletteBits}-bit palette` : ''}`;
    throw new AssetError(`This TGA has ${what}, which is not read. Save it as true colour.`, { offset: 16 });
  }
  const paletteOffset = sizeOf(HEADER) + fields.idLength;
  return {
    ...fields,
    storedAs: `${pixelBits}-bit ${kind}${imageType > 8 ? ', run-length encoded' : ''}`,
    channels: kind === 'grey' ? 'l' : 'rgb',
    orientation: fields.descriptor & RIGHT_TO_LEFT ? 2 : 1,
    isIndexed,
    masks,
    colourBytes: Math.ceil(colourBits / 8),
    paletteOffset,
    pixelOffset: paletteOffset + fields.hasPalette * fields.paletteLength * Math.ceil(paletteBits / 8),
  };
}

/** Where the pixels end. With `target`, their runs are written out on the way. */
function endOfPixels(file: Buffer, header: TgaHeader, target?: Uint8Array): number {
  const pixelBytes = Math.ceil(header.pixelBits / 8);
  const size = header.width * header.height * pixelBytes;
  let at = header.pixelOffset;
  if (header.imageType < 8) at += size;
  else
    for (let to = 0; to < size && at <= file.length;) {
      const length = ((file[at] & 0x7f) + 1) * pixelBytes;
      const stored = file[at++] & 0x80 ? pixelBytes : length;
      if (target)
        for (let byte = 0; byte < length; byte++)
          target[to + byte] = byte < stored ? file[at + byte] : target[to + byte - stored];
      at += stored;
      to += length;
    }
  if (at > file.length) throw endsEarly(file, 'before its last pixel');
  return at;
}

function hasFooter(file: Buffer): boolean {
  return (
    file.length >= FOOTER.size && file.toString('latin1', file.length - FOOTER.signature.length) === FOOTER.signature
  );
}

function alphaTypeOf(file: Buffer): number | undefined {
  const extension = hasFooter(file) ? file.readUInt32LE(file.length - FOOTER.size) : 0;
  return extension > 0 ? file.at(extension + ALPHA_TYPE.at) : undefined;
}

function rowsOf(file: Buffer, header: TgaHeader): RowsWith {
  const { width, height, descriptor } = header;
  const rowBytes = width * Math.ceil(header.pixelBits / 8);
  const stored = file.subarray(header.pixelOffset, endOfPixels(file, header));
  const pixels = header.imageType < 8 ? stored : new Uint8Array(rowBytes * height);
  if (pixels !== stored) endOfPixels(file, header, pixels);
  return (unpack) => (y, target) =>
    unpack(pixels.subarray((descriptor & TOP_FIRST ? y : height - 1 - y) * rowBytes), target, width);
}

function paletteOf(
  file: Buffer,
  { paletteStart, paletteLength, paletteOffset }: TgaHeader,
  unpack: Unpack,
): Int32Array {
  const palette = new Int32Array(paletteStart + paletteLength);
  unpack(file.subarray(paletteOffset), palette.subarray(paletteStart), paletteLength);
  return palette;
}

export const reader = readerOf({
  readHeader,

  readPixels(file, header, diagnostics) {
    const { masks, colourBytes, isIndexed, channels } = header;
    const rowsWith = rowsOf(file, header);
    const withAlpha = unpackMasks(colourBytes, masks);
    const type = alphaTypeOf(file);
    const isDeclared = type === ALPHA_TYPE.straight || type === ALPHA_TYPE.premultiplied;
    // Many writers of a whole byte of alpha forget to count its bits.
    const isLikely = (header.descriptor & ALPHA_BITS) > 0 || (type === undefined && masks[3] !== 0x8000);
    const isUsed = (): boolean =>
      isIndexed
        ? paletteOf(file, header, withAlpha).some((colour) => colour >>> 24)
        : hasAnyAlpha(header, rowsWith(withAlpha));
    const hasAlpha = masks[3] !== 0 && (isDeclared || (isLikely && isUsed()));
    const unpack = hasAlpha ? withAlpha : unpackMasks(colourBytes, masks.with(3, 0));
    const readRow = isIndexed
      ? paletteRows(header, rowsWith, 8, paletteOf(file, header, unpack), diagnostics)
      : rowsWith(unpack);
    return {
      surfaces: [[surfaceOfRows(header, readRow)]],
      channels: hasAlpha ? (channels === 'l' ? 'la' : 'rgba') : channels,
      isPremultiplied: (hasAlpha && type === ALPHA_TYPE.premultiplied) || undefined,
    };
  },

  *records(file) {
    yield structRecord('Header', file, 0, HEADER);
    const header = readHeader(file);
    const { idLength, paletteOffset, pixelOffset } = header;
    if (idLength > 0) yield leaf('Image ID', sizeOf(HEADER), idLength);
    if (pixelOffset > paletteOffset) yield leaf('Palette', paletteOffset, pixelOffset - paletteOffset);
    const end = endOfPixels(file, header);
    yield leaf('Pixels', pixelOffset, end - pixelOffset, header.storedAs);
    const footer = file.length - FOOTER.size;
    if (!hasFooter(file) || footer < end) return;
    if (footer > end) yield leaf('Extension area', end, footer - end);
    yield leaf('Footer', footer, FOOTER.size);
  },
});
