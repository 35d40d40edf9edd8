import { basename } from 'pathe';
import type { FormatReader } from '../../asset/format';
import { describeOutline } from '../../asset/texture';
import { readImageHead } from '../imageCodec';
import { decodeNetpbm } from './decode';
import { outlineOf, readHeader } from './header';
import { locatePixel, netpbmRecords } from './records';
import { textOf } from './text';

export const reader: FormatReader = {
  decodeBytes: (bytes, { diagnostics }) => decodeNetpbm(bytes, diagnostics),
  peek: async ({ source }) => describeOutline(outlineOf(readHeader(textOf(await readImageHead(source))))),
  records: ({ source, path }) => netpbmRecords(source, basename(path)),
  locate: async ({ source }, pick) => (pick.kind === 'pixel' ? locatePixel(source, pick.x, pick.y) : undefined),
};
