import { countOf } from '../../asset/description';
import { AssetError } from '../../asset/diagnostics';
import { type Field, type RecordNode } from '../../asset/records';
import { checkTextureSize, fullMipCount, type TextureFormat } from '../../asset/texture';
import { formatLabel } from '../../texture/codecs';
import { type Layout, measureMip, plainStorage, PREMULTIPLIED, type Storage } from '../surfaces/layout';
import { fieldGroup, requireHeader, surfaceReader } from '../surfaces/reader';
import { numberStorage } from '../surfaces/uncompressed';
import { AT, HTEX_FORMATS, LINEAR_FLAG, MAGIC, PREMULTIPLIED_FLAG } from './header';

const CURE = 'Cook the texture again.';

function storageOf(format: TextureFormat): Omit<Storage, 'storedAs'> {
  if (format === 'r16') return numberStorage(1, 16, false);
  return format === 'rgba16f' ? numberStorage(4, 16, true) : plainStorage(format);
}

function layout(head: DataView): Layout {
  requireHeader(head, AT.offsets);
  const top = { width: head.getUint16(AT.width, true), height: head.getUint16(AT.height, true) };
  checkTextureSize(top.width, top.height, { offset: AT.width });
  const formatNumber = head.getUint8(AT.format);
  const format = HTEX_FORMATS.at(formatNumber);
  if (!format) {
    const known = HTEX_FORMATS.map((name, number) => `${number} (${formatLabel(name)})`).join(', ');
    throw new AssetError(`The pixel format is ${formatNumber}, not one of ${known}. ${CURE}`, { offset: AT.format });
  }
  const mipCount = head.getUint8(AT.mipCount);
  const most = fullMipCount(top);
  if (mipCount < 1 || mipCount > most) {
    const message = `The header declares ${countOf(mipCount, 'mip')}, but a ${top.width} × ${top.height} texture has 1 to ${most}.`;
    throw new AssetError(`${message} ${CURE}`, { offset: AT.mipCount });
  }
  let end = AT.offsets + 4 * mipCount;
  requireHeader(head, end);
  const linear = (head.getUint8(AT.flags) & LINEAR_FLAG) !== 0;
  const storage = { ...storageOf(format), storedAs: formatLabel(format), linear };
  const isPremultiplied = (head.getUint8(AT.flags) & PREMULTIPLIED_FLAG) !== 0;
  const mips = Array.from({ length: mipCount }, (_, mip) => {
    const offset = head.getUint32(AT.offsets + 4 * mip, true);
    if (offset < end) {
      const message = `Mip ${mip} starts at byte ${offset}, but what comes before it ends at byte ${end}. ${CURE}`;
      throw new AssetError(message, { offset: AT.offsets + 4 * mip });
    }
    const surface = { ...measureMip(storage, top, mip), face: 0, offset };
    end = offset + surface.size;
    return surface;
  });
  const facts = [
    { label: 'Values', value: linear ? 'Linear data' : 'sRGB colour' },
    ...(isPremultiplied ? [PREMULTIPLIED] : []),
  ];
  return { storage, surfaces: [mips], missingMips: 'error', diagnostics: [], isPremultiplied, facts, data: { linear } };
}

function headerRecords(head: DataView): RecordNode[] {
  const byteAt = (at: number): number => (at < head.byteLength ? head.getUint8(at) : 0);
  const format = HTEX_FORMATS.at(byteAt(AT.format));
  const flags = byteAt(AT.flags);
  const header: Field[] = [
    { name: 'Magic', type: 'u8', count: 4, value: MAGIC },
    { name: 'Width', type: 'u16' },
    { name: 'Height', type: 'u16' },
    { name: 'Format', type: 'u8', value: `${byteAt(AT.format)} (${format ? formatLabel(format) : 'unknown'})` },
    { name: 'Mip count', type: 'u8' },
    {
      name: 'Flags',
      type: 'u8',
      value: `${flags} (${flags & LINEAR_FLAG ? 'linear data' : 'sRGB colour'}${flags & PREMULTIPLIED_FLAG ? ', premultiplied' : ''})`,
    },
    { name: 'Reserved', type: 'u8', count: 5, mark: 'padding' },
  ];
  const offsets = Array.from({ length: byteAt(AT.mipCount) }, (_, mip): Field => ({ name: `Mip ${mip}`, type: 'u32' }));
  const records = [fieldGroup('header', 'Header', head, 0, header)];
  return offsets.length > 0 ? [...records, fieldGroup('offsets', 'Mip offsets', head, AT.offsets, offsets)] : records;
}

export const reader = surfaceReader({ name: 'Helio texture', layout, headerRecords });
