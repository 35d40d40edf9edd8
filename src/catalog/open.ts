import { type Asset, describe } from '../asset/asset';
import { AssetError, toDiagnostic } from '../asset/diagnostics';
import { type Format, type FormatInput, type FormatReader, HEAD_BYTES, type OpenContext } from '../asset/format';
import type { Report } from '../asset/report';
import type { Texture } from '../asset/texture';
import { readWhole, withDependencies } from '../formats/dependencies';
import { type ByteSource, readRange } from '../io/byteSource';
import { withSource } from '../io/fileSystem';
import { referencesOf } from '../io/references';
import { FORMATS } from './formats';
import { formatWithId, identify } from './identify';

export interface Opened extends Omit<Report, 'description'> {
  /** Absent when nothing could be decoded. The diagnostics then say why. */
  asset?: Asset;
  /** Other paths whose change, arrival or removal may change the result. */
  dependencies: string[];
}

export interface Reading {
  format: Format;
  reader: FormatReader;
  input: FormatInput;
}

/** Identifies an open file and loads its reader. The caller keeps `source` open for as long as it uses them. */
export async function startReading(path: string, source: ByteSource, context: OpenContext): Promise<Reading> {
  const format = identify(await readRange(source, 0, HEAD_BYTES), path);
  const input = Object.assign({}, context, {
    path,
    source,
    formats: FORMATS,
    references: referencesOf(path, context),
    diagnostics: [],
  });
  return { format, reader: format.reader(), input };
}

async function decodeWith(reader: FormatReader, input: FormatInput): Promise<Asset> {
  if (reader.decode) return reader.decode(input);
  const bytes = await readWhole(input.source);
  return withDependencies(input, (context) => reader.decodeBytes!(bytes, context));
}

/** Throws only when cancelled: a bad or missing file gives diagnostics, and nothing of what `read` would add. */
async function openWith<Found extends object>(
  path: string,
  context: OpenContext,
  read: (reader: FormatReader, input: FormatInput) => Promise<Found>,
): Promise<Opened & Partial<Found>> {
  const opened: Opened = { path, size: 0, diagnostics: [], dependencies: [] };
  let found: Partial<Found> = {};
  try {
    await withSource(context.files, path, async (source) => {
      opened.size = source.size;
      const { format, reader, input } = await startReading(path, source, context);
      opened.format = { id: format.id, label: format.label, canLocate: reader.locate !== undefined };
      opened.diagnostics = input.diagnostics;
      try {
        found = await read(reader, input);
      } finally {
        opened.dependencies = [...input.references.tried];
      }
    });
  } catch (error) {
    context.task.signal.throwIfAborted();
    opened.diagnostics.unshift(toDiagnostic(error));
  }
  return Object.assign(opened, found);
}

/** Throws only when cancelled: a bad or missing file gives diagnostics. */
export function openAsset(path: string, context: OpenContext): Promise<Opened> {
  return openWith(path, context, async (reader, input) => ({ asset: await decodeWith(reader, input) }));
}

/** What the header alone tells, at once however large the file is. A format with no header gives no description. */
export async function peekReport(path: string, context: OpenContext): Promise<Report> {
  const { dependencies, ...report } = await openWith(path, context, async (reader, input) => ({
    description: await reader.peek?.(input),
  }));
  return report;
}

export function reportOf({ path, size, format, diagnostics, asset }: Opened): Report {
  return { path, size, format, diagnostics, description: asset && describe(asset) };
}

/** The asset, when it is of one of the kinds that the caller can use. Else throws the reason. */
export function expectKind<Kind extends Asset['kind']>(
  opened: Opened,
  ...kinds: Kind[]
): Extract<Asset, { kind: Kind }> {
  const { asset, diagnostics, path } = opened;
  if (asset && (kinds as string[]).includes(asset.kind)) return asset as Extract<Asset, { kind: Kind }>;
  if (asset)
    throw new AssetError(`Expected a ${kinds.join(' or ')}, but the file’s kind is ${asset.kind}.`, { file: path });
  throw new AssetError(diagnostics[0].message, { file: path, ...diagnostics[0] });
}

/** Throws for a file that is no readable texture. */
export async function openTexture(path: string, context: OpenContext): Promise<{ texture: Texture; format: Format }> {
  const opened = await openAsset(path, context);
  return { texture: expectKind(opened, 'texture'), format: formatWithId(opened.format?.id)! };
}
