import { countOf, formatCount } from '../../asset/description';
import { AssetError, type Diagnostic } from '../../asset/diagnostics';
import { type FormatInput, type FormatReader, HEAD_BYTES } from '../../asset/format';
import type { Located, PicturePick } from '../../asset/links';
import { type Field, fields, fileRecord, markedBytes, parent, type RecordNode } from '../../asset/records';
import { describeHeader, faceName, isBlockFormat, type Texture } from '../../asset/texture';
import { dataView, readRange } from '../../io/byteSource';
import { blockOffset } from '../../texture/blockInfo';
import type { Layout, StoredSurface } from './layout';
import { surfaceRecords } from './records';

/** Both functions see the first bytes of the file. */
interface SurfaceFile {
  name: string;
  /** Throws an AssetError for a header that cannot be used. */
  layout(head: DataView): Layout;
  headerRecords(head: DataView): RecordNode[];
}

export function requireHeader(head: DataView, size: number): void {
  if (head.byteLength >= size) return;
  const message = `The file is cut short: its header needs ${size} bytes, but it has ${head.byteLength}. Copy or write it again.`;
  throw new AssetError(message, { offset: head.byteLength });
}

/** A record made of header fields, which the end of the file may cut. */
export function fieldGroup(tag: string, name: string, head: DataView, offset: number, layout: Field[]): RecordNode {
  const view = new DataView(head.buffer, head.byteOffset + Math.min(offset, head.byteLength));
  const children = fields(view, offset, layout);
  return parent(
    { tag, name, type: 'struct', offset, size: children.reduce((sum, { size }) => sum + size, 0) },
    children,
  );
}

/** The faces and mips that the file holds in full, with the same number of mips in each face. */
function wholeSurfaces(layout: Layout, fileSize: number, diagnostics: Diagnostic[]): StoredSurface[][] {
  const { surfaces } = layout;
  const isWhole = ({ offset, size }: StoredSurface): boolean => offset + size <= fileSize;
  const cut = surfaces.flat().find((surface) => !isWhole(surface));
  if (!cut) return surfaces;
  const what = `${surfaces.length > 1 ? `${faceName({ isCube: layout.isCube, faceCount: layout.surfaces.length }, cut.face)}, ` : ''}mip ${cut.mip} (${cut.width} × ${cut.height})`;
  const cause = `The file is cut short: ${what} needs ${countOf(cut.size, 'byte')}, but has ${formatCount(Math.max(0, fileSize - cut.offset))}.`;
  const offset = Math.min(cut.offset, fileSize);
  if (cut === surfaces[0][0]) throw new AssetError(`${cause} Copy or write it again.`, { offset });
  const faces = surfaces.filter(([top]) => isWhole(top));
  const mipCount = faces[faces.length - 1].filter(isWhole).length;
  const lacksFaces = faces.length < surfaces.length;
  const shown = lacksFaces
    ? `${faces.length} of ${surfaces.length} faces`
    : `${mipCount} of ${surfaces[0].length} mips`;
  diagnostics.push({
    severity: lacksFaces ? 'error' : layout.missingMips,
    message: `${cause} Showing ${shown}.`,
    offset,
  });
  return faces.map((mips) => mips.slice(0, mipCount));
}

function textureOf(
  layout: Layout,
  faces: StoredSurface[][],
  bytesOf: (surface: StoredSurface) => Uint8Array<ArrayBuffer>,
): Texture {
  const {
    storage: { convert, finish, unitBytes, ...values },
    isVolume,
    isPremultiplied,
    facts,
    data,
  } = layout;
  const surfaces = faces.map((mips) =>
    mips.map((mip) => ({ width: mip.width, height: mip.height, data: convert?.(bytesOf(mip)) ?? bytesOf(mip) })),
  );
  const { width, height } = faces[0][0];
  const isCube = layout.isCube && faces.length % 6 === 0;
  const texture: Texture = {
    kind: 'texture',
    width,
    height,
    ...values,
    surfaces,
    isCube,
    isVolume,
    isPremultiplied,
    facts,
    data,
  };
  return finish?.(texture) ?? texture;
}

export function locatePixel(
  { storage, surfaces }: Pick<Layout, 'storage' | 'surfaces'>,
  pick: PicturePick,
  fileSize: number,
): Located | undefined {
  if (pick.kind !== 'pixel') return undefined;
  const { face, mip, x, y } = pick;
  const surface = surfaces[face]?.[mip];
  if (!surface || x < 0 || y < 0 || x >= surface.width || y >= surface.height) return undefined;
  const { pixelFormat, unitBytes: size } = storage;
  const within = isBlockFormat(pixelFormat)
    ? blockOffset(pixelFormat, surface.width, x, y)
    : (y * surface.width + x) * size;
  const offset = surface.offset + within;
  return offset + size <= fileSize ? { offset, size } : undefined;
}

export function surfaceReader(file: SurfaceFile): FormatReader {
  const headOf = async ({ source }: FormatInput): Promise<DataView> => dataView(await readRange(source, 0, HEAD_BYTES));
  return {
    decodeBytes(bytes, { diagnostics }) {
      const layout = file.layout(dataView(bytes));
      diagnostics.push(...layout.diagnostics);
      const faces = wholeSurfaces(layout, bytes.length, diagnostics);
      return textureOf(layout, faces, ({ offset, size }) => new Uint8Array(bytes.subarray(offset, offset + size)));
    },

    // Each surface is read straight into its own buffer, so a large file is in memory once.
    async decode(input) {
      const { source, diagnostics, task } = input;
      const layout = file.layout(await headOf(input));
      diagnostics.push(...layout.diagnostics);
      const faces = wholeSurfaces(layout, source.size, diagnostics);
      const read = new Map<StoredSurface, Uint8Array<ArrayBuffer>>();
      for (const surface of faces.flat()) {
        task.signal.throwIfAborted();
        const bytes = await readRange(source, surface.offset, surface.size);
        if (bytes.length < surface.size)
          throw new AssetError('The file became shorter while it was read. Open it again.');
        read.set(surface, bytes);
      }
      return textureOf(layout, faces, (surface) => read.get(surface)!);
    },

    async peek(input) {
      const layout = file.layout(await headOf(input));
      const faces = wholeSurfaces(layout, input.source.size, input.diagnostics);
      const { width, height } = faces[0][0];
      const { storedAs } = layout.storage;
      return describeHeader({ ...layout, width, height, storedAs, mipCount: faces[0].length, faces: faces.length });
    },

    async records(input) {
      const { source } = input;
      const head = await headOf(input);
      const header = file.headerRecords(head);
      try {
        return fileRecord(file.name, source.size, [...header, ...surfaceRecords(file.layout(head), source)]);
      } catch (error) {
        if (!(error instanceof AssetError)) throw error;
        const { offset, size } = header[header.length - 1];
        const fault = markedBytes('fault', offset + size, Math.max(0, source.size - offset - size), error.message);
        return fileRecord(file.name, source.size, [...header, fault]);
      }
    },

    locate: async (input, pick) => locatePixel(file.layout(await headOf(input)), pick, input.source.size),
  };
}
