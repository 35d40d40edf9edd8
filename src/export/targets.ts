// What can be exported as what, going by the table of formats.
import { type AssetKind, KIND_LABELS, oneOf } from '../asset/description';
import { AssetError } from '../asset/diagnostics';
import type { Format, FormatOutput } from '../asset/format';
import type { TextureFormat } from '../asset/texture';
import { FORMATS } from '../catalog/formats';
import { extensionOf } from '../io/paths';

export type ExportFormat = Format & { output: FormatOutput };

export const EXPORTED_KINDS: readonly AssetKind[] = ['texture', 'mesh', 'terrain', 'map'];

/** Those that other programs open most readily come first. */
export const EXPORT_FORMATS = FORMATS.filter(
  (format): format is ExportFormat => !!format.output && !format.output.isCookedOnly,
).sort((a, b) => Number(!!a.output.hasMips) - Number(!!b.output.hasMips));

/** What to take from the source. A viewer gives what it shows. */
export interface ExportChoice {
  mip?: number;
  face?: number;
  /** In stops. */
  exposure?: number;
  clip?: string;
  /** In seconds of the clip. */
  time?: number;
}

export interface ExportRequest extends ExportChoice {
  source: string;
  target: string;
  /** The pixel formats that a texture may get. Default: the one that a cook would choose. */
  format?: TextureFormat[];
  /** Replaces the target, unless the source is made from it. */
  force?: boolean;
}

/** It holds one picture, and anything that is drawn can be one. */
export const isPictureFormat = ({ kind, output }: ExportFormat): boolean => kind === 'texture' && !output.hasMips;

/** "PNG" */
export const shortName = ({ output }: ExportFormat): string => output.extension.slice(1).toUpperCase();

export const endingsOf = (formats: readonly ExportFormat[]): string =>
  oneOf(formats.map(({ output }) => output.extension));

export function exportFormatsOf(kind: AssetKind): ExportFormat[] {
  if (EXPORTED_KINDS.includes(kind))
    return [
      ...new Set([
        ...EXPORT_FORMATS.filter((format) => format.kind === kind),
        ...EXPORT_FORMATS.filter(isPictureFormat),
      ]),
    ];
  throw new AssetError(
    `Only textures, models, terrains and maps can be exported. This file’s kind is ${KIND_LABELS[kind]}.`,
  );
}

/** The format that a file's name asks for. */
export function exportFormatOf(path: string): ExportFormat | undefined {
  return EXPORT_FORMATS.find(({ output }) => output.extension === extensionOf(path));
}
