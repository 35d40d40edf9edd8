// Our own importers: a reader from the table of formats, then transforms, then a writer.
import { isAbsolute, join } from 'pathe';
import type { Asset } from '../../asset/asset';
import { KIND_LABELS } from '../../asset/description';
import { AssetError, type Diagnostic } from '../../asset/diagnostics';
import { claimsName, type Dependencies, type Format, type FormatOutput, HEAD_BYTES } from '../../asset/format';
import { FORMATS } from '../../catalog/formats';
import { identify } from '../../catalog/identify';
import { type AssetMeta, type CookOptions, type ImportContext, type ImportedAsset, type Importer } from '../importer';
import { layerOptions } from '../options';

export interface Transformed {
  asset: Asset;
  meta: Pick<AssetMeta, 'format'> & Partial<AssetMeta>;
  quality?: ImportedAsset['quality'];
}

interface Definition<Kind extends AssetMeta['kind']> extends Pick<Importer, 'id' | 'version' | 'options'> {
  kind: Kind;
  transform(asset: Extract<Asset, { kind: Kind }>, options: CookOptions, diagnostics: Diagnostic[]): Transformed;
}

/** A source as its reader left it. */
export interface Decoded {
  path: string;
  size: number;
  asset: Asset;
  diagnostics: Diagnostic[];
}

function dependenciesIn(context: ImportContext): Dependencies {
  return {
    // Without a way to look for a file, its name is taken at its word.
    find: context.findDependency ?? ((folder, name) => (isAbsolute(name) ? name : join(folder, name))),
    read(path, maxBytes = Infinity) {
      const bytes = context.readDependency?.(path);
      return bytes && bytes.length <= maxBytes ? bytes : undefined;
    },
  };
}

export class BuiltInImporter<Kind extends AssetMeta['kind'] = AssetMeta['kind']> implements Importer {
  readonly id: string;
  readonly version: number;
  readonly options: Importer['options'];
  readonly extensions: string[];
  readonly runtimeExt: string;
  private readonly sources: Format[];
  private readonly output: FormatOutput;

  constructor(private readonly definition: Definition<Kind>) {
    ({ id: this.id, version: this.version, options: this.options } = definition);
    const formats = FORMATS.filter(({ kind }) => kind === definition.kind);
    this.sources = formats.filter(({ output }) => !output?.isCookedOnly);
    this.extensions = this.sources.flatMap(({ extensions = [] }) => extensions);
    [this.output] = formats.flatMap(({ output }) => (output?.isCookedOnly ? output : []));
    this.runtimeExt = this.output.extension;
  }

  claims(path: string): boolean {
    return this.sources.some((format) => claimsName(format, path));
  }

  import(source: Uint8Array, path: string, context: ImportContext): ImportedAsset {
    const format = identify(source.subarray(0, HEAD_BYTES), path);
    const diagnostics: Diagnostic[] = [];
    const asset = format.reader().decodeBytes?.(source, { path, diagnostics, dependencies: dependenciesIn(context) });
    if (!asset) throw new AssetError(`${format.label} cannot be read synchronously. Cook it with helio cook.`);
    return this.convert({ path, size: source.length, asset, diagnostics }, context);
  }

  convert({ path, size, asset: read, diagnostics }: Decoded, context: ImportContext): ImportedAsset {
    const { id, version, kind, transform } = this.definition;
    // A viewer draws what it can of a damaged file, but a game must not ship it.
    const fault = diagnostics.find(({ severity }) => severity === 'error');
    if (fault) throw new AssetError(fault.message, fault);
    if (read.kind !== kind)
      throw new AssetError(`Its name says ${KIND_LABELS[kind]}, but it holds: ${KIND_LABELS[read.kind]}. Rename it.`);
    const { asset, meta, quality } = transform(
      read as Parameters<typeof transform>[0],
      layerOptions(context),
      diagnostics,
    );
    const written = { path: context.outputPath ?? path, diagnostics, cookedPathOf: context.cookedPathOf };
    const payload = this.output.writer().encodeBytes!(asset, written);
    const { format, width = 0, height = 0, mipCount = 0, vertexCount = 0, triangleCount = 0 } = meta;
    const sizes = { width, height, mipCount, vertexCount, triangleCount };
    return {
      importerId: id,
      importerVersion: version,
      runtimeExt: this.runtimeExt,
      payload,
      meta: { kind, format, ...sizes, sourceBytes: size, payloadBytes: payload.length },
      diagnostics,
      quality,
    };
  }
}
