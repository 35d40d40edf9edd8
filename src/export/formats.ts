import { extname } from 'pathe';
import { AssetError } from '../asset/diagnostics';
import { type AssetKind, KIND_LABELS } from '../asset/description';

export type ExportFormat = 'png' | 'obj' | 'glb';

const EXPORT_FORMATS: Partial<Record<AssetKind, readonly ExportFormat[]>> = {
  texture: ['png'],
  mesh: ['obj', 'glb', 'png'],
  terrain: ['png'],
  map: ['png'],
};

export function exportFormatsOf(kind: AssetKind): readonly ExportFormat[] {
  const formats = EXPORT_FORMATS[kind];
  if (formats) return formats;
  throw new AssetError(
    `Only textures, models, terrains and maps can be exported. This file’s kind is ${KIND_LABELS[kind]}.`,
  );
}

/** The format that a file's name asks for. */
export function exportFormatOf(path: string): ExportFormat | undefined {
  const extension = extname(path).slice(1).toLowerCase();
  return EXPORT_FORMATS.mesh?.find((format) => format === extension);
}

/** Which of a texture's surfaces to export. */
export interface SurfaceChoice {
  mip?: number;
  face?: number;
}

export interface ExportRequest extends SurfaceChoice {
  source: string;
  target: string;
}
