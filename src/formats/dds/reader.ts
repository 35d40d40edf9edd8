import { countOf, type Fact } from '../../asset/description';
import type { Diagnostic } from '../../asset/diagnostics';
import { checkTextureSize, fullMipCount } from '../../asset/texture';
import { checkLayers, type Layout, measureMip, PREMULTIPLIED, VOLUME_WITHOUT_MIPS } from '../surfaces/layout';
import { requireHeader, surfaceReader } from '../surfaces/reader';
import {
  AT,
  CAPS2,
  DX10_HEADER_BYTES,
  fourCcOf,
  hasDx10Header,
  HEADER_BYTES,
  headerRecords,
  LINEAR_MARK,
  MISC_FLAGS,
  paletteBytesOf,
  PREMULTIPLIED_MODE,
  namesOfFlags,
  u32,
} from './header';
import { storageOf } from './pixelFormat';

const VOLUME_DIMENSION = 4;

interface Shape {
  kind: 'array' | 'cube' | 'volume';
  count: number;
  text: string;
}

function shapeOf(head: DataView): Shape {
  const isDx10 = hasDx10Header(head);
  const caps = u32(head, AT.caps2);
  const depth = u32(head, AT.depth);
  // Some flat textures have the volume bit set.
  if (depth > 1 && (isDx10 ? u32(head, AT.dimension) === VOLUME_DIMENSION : caps & CAPS2.VOLUME)) {
    return { kind: 'volume', count: depth, text: `Volume of ${countOf(depth, 'slice')}` };
  }
  const count = isDx10 ? Math.max(1, u32(head, AT.arraySize)) : 1;
  if (!(caps & CAPS2.CUBEMAP) && !(isDx10 && u32(head, AT.miscFlags) & MISC_FLAGS.TEXTURECUBE)) {
    return { kind: 'array', count, text: `Array of ${countOf(count, 'layer')}` };
  }
  const faces = namesOfFlags(caps & ~(CAPS2.CUBEMAP | CAPS2.VOLUME), CAPS2);
  if (!isDx10 && faces.length % 6 !== 0)
    return { kind: 'array', count: faces.length, text: `Cube faces ${faces.join(', ')}` };
  return { kind: 'cube', count: 6 * count, text: count > 1 ? `Array of ${count} cube maps` : 'Cube map' };
}

function mipCountOf(head: DataView, most: number, { kind }: Shape, diagnostics: Diagnostic[]): number {
  const declared = Math.max(1, u32(head, AT.mipCount));
  if (kind === 'volume' && declared > 1) {
    diagnostics.push(VOLUME_WITHOUT_MIPS);
    return 1;
  }
  if (declared > most) {
    const message = `The header declares ${countOf(declared, 'mip')}, but a texture of this size has at most ${most}.`;
    diagnostics.push({ severity: 'warning', message, offset: AT.mipCount });
  }
  return Math.min(declared, most);
}

/** The pitch and most header flags are often wrong in real files, so nothing here depends on them. */
function layout(head: DataView): Layout {
  const isDx10 = hasDx10Header(head);
  let offset = isDx10 ? DX10_HEADER_BYTES : HEADER_BYTES;
  requireHeader(head, offset);
  const top = { width: u32(head, AT.width), height: u32(head, AT.height) };
  checkTextureSize(top.width, top.height, { offset: AT.height });
  const diagnostics: Diagnostic[] = [];
  const storage = storageOf(head, diagnostics);
  offset += paletteBytesOf(head);
  storage.linear ||= u32(head, AT.reserved) === LINEAR_MARK;
  const shape = shapeOf(head);
  checkLayers(shape.count, top, shape.kind === 'volume' ? AT.depth : isDx10 ? AT.arraySize : AT.caps2);
  const mipCount = mipCountOf(head, fullMipCount(top), shape, diagnostics);
  const surfaces = Array.from({ length: shape.count }, (_, face) =>
    Array.from({ length: mipCount }, (_, mip) => {
      const surface = { ...measureMip(storage, top, mip), face, offset };
      offset += surface.size;
      return surface;
    }),
  );
  const facts: Fact[] = shape.count > 1 ? [{ label: 'Layout', value: shape.text }] : [];
  const isPremultiplied = isDx10
    ? (u32(head, AT.alphaMode) & 7) === PREMULTIPLIED_MODE
    : /^DXT[24]$/.test(fourCcOf(head));
  if (isPremultiplied) facts.push(PREMULTIPLIED);
  const kind = { isCube: shape.kind === 'cube', isVolume: shape.kind === 'volume', isPremultiplied };
  return { storage, surfaces, ...kind, missingMips: 'warning', diagnostics, facts };
}

export const reader = surfaceReader({ name: 'DDS texture', layout, headerRecords });
