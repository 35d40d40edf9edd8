// Behind `helio export` and Export As: a format's reader, the transforms that make its asset fit, and a format's writer.
import type { Asset } from '../asset/asset';
import { KIND_LABELS, oneOf } from '../asset/description';
import { AssetError, type Diagnostic } from '../asset/diagnostics';
import type { OpenContext, WriteContext } from '../asset/format';
import { openTexture } from '../catalog/open';
import { fitted } from './fit';
import { withImages } from '../formats/embeddedImages';
import { Outputs } from './outputs';
import { openWithinProject } from './source';
import {
  endingsOf,
  type ExportFormat,
  exportFormatOf,
  exportFormatsOf,
  type ExportRequest,
  isPictureFormat,
  shortName,
} from './targets';

export interface ExportResult {
  written: string[];
  /** The source's own, then those of the export. */
  diagnostics: Diagnostic[];
}

/** Throws for a format that cannot hold the asset, and for a setting that would do nothing. */
function formatFor({ kind }: Asset, request: ExportRequest): ExportFormat {
  const formats = exportFormatsOf(kind);
  const format = exportFormatOf(request.target);
  const label = KIND_LABELS[kind].toLowerCase();
  if (!format || !formats.includes(format)) {
    throw new AssetError(
      `A ${label} can only be exported as ${oneOf(formats.map(shortName))}. Choose a name that ends in ${endingsOf(formats)}.`,
    );
  }
  const { mip, face, exposure, clip, time } = request;
  const isPicture = isPictureFormat(format);
  const misfit = [
    kind !== 'texture' && (mip || face) && `Only a texture has mips and faces, and this is a ${label}.`,
    kind !== 'mesh' && clip !== undefined && `Only a model has clips, and this is a ${label}.`,
    time !== undefined && clip === undefined && '--time needs --clip to say in which clip.',
    exposure &&
      !(kind === 'texture' && isPicture) &&
      '--exposure applies only to a texture that is exported as a picture.',
    request.format &&
      !format.output.hasMips &&
      `${shortName(format)} has no choice of pixel format, so leave out --format.`,
  ].find(Boolean);
  if (misfit) throw new AssetError(misfit);
  return format;
}

export async function exportAsset(request: ExportRequest, opening: OpenContext): Promise<ExportResult> {
  const { source, target } = request;
  const opened = await openWithinProject(source, opening);
  const { asset, diagnostics } = opened;
  if (!asset) return { written: [], diagnostics };
  const format = formatFor(asset, request);
  const outputs = await Outputs.for(request, opened, opening.files);
  const reading = asset.kind === 'mesh' ? withImages(opening, asset) : opening;
  const context: WriteContext = {
    ...reading,
    path: target,
    diagnostics,
    addBeside: (stem, extension, bytes) => outputs.addBeside(stem, extension, bytes),
    openTexture: (path) => openTexture(path, reading),
  };
  try {
    const content = await fitted(asset, format, request, context);
    const writer = format.output.writer();
    await outputs.addTarget(await (writer.encode ?? writer.encodeBytes!)(content, context));
    context.task.signal.throwIfAborted();
    return { written: await outputs.commit(), diagnostics };
  } finally {
    outputs.discard();
  }
}
