import { type Fact, formatNumber } from '../../src/asset/description';
import { halfToFloat } from '../../src/asset/numbers';

export const VALUE_BYTES = 32;

const READINGS: [label: string, size: number, read: (view: DataView, isLittle: boolean) => string | number | bigint][] =
  [
    ['binary', 1, (view) => view.getUint8(0).toString(2).padStart(8, '0')],
    ['u8', 1, (view) => view.getUint8(0)],
    ['i8', 1, (view) => view.getInt8(0)],
    ['u16', 2, (view, isLittle) => view.getUint16(0, isLittle)],
    ['i16', 2, (view, isLittle) => view.getInt16(0, isLittle)],
    ['u32', 4, (view, isLittle) => view.getUint32(0, isLittle)],
    ['i32', 4, (view, isLittle) => view.getInt32(0, isLittle)],
    ['u64', 8, (view, isLittle) => view.getBigUint64(0, isLittle)],
    ['i64', 8, (view, isLittle) => view.getBigInt64(0, isLittle)],
    ['f16', 2, (view, isLittle) => formatNumber(halfToFloat(view.getUint16(0, isLittle)), 5)],
    ['f32', 4, (view, isLittle) => formatNumber(view.getFloat32(0, isLittle), 7)],
    ['f64', 8, (view, isLittle) => view.getFloat64(0, isLittle)],
  ];

/** Up to the first control character. */
function textIn(encoding: string, bytes: Uint8Array): string {
  return /^\P{Cc}*/u.exec(new TextDecoder(encoding).decode(bytes, { stream: true }))?.[0] ?? '';
}

/** What the bytes at the cursor are as each type. A type that runs past the file's end has a dash. */
export function valuesOf(bytes: Uint8Array, isLittleEndian: boolean): Fact[] {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  return [
    ...READINGS.map(([label, size, read]) => ({
      label,
      value: size > bytes.length ? '–' : String(read(view, isLittleEndian)),
    })),
    { label: 'UTF-8', value: textIn('utf-8', bytes) || '–' },
    { label: 'UTF-16', value: textIn(isLittleEndian ? 'utf-16le' : 'utf-16be', bytes.subarray(0, 16)) || '–' },
  ];
}
