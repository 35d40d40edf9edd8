// Our own importers: a reader from the table of formats, then transforms, then a writer.
import { isAbsolute, join } from 'pathe';
import type { Asset } from '../../asset/asset';
import { KIND_LABELS } from '../../asset/description';
import { AssetError, type Diagnostic, toDiagnostic } from '../../asset/diagnostics';
import {
  claimsName,
  type DecodeContext,
  type Dependencies,
  type Format,
  type FormatOutput,
  HEAD_BYTES,
} from '../../asset/format';
import { FORMATS } from '../../catalog/formats';
import { identify } from '../../catalog/identify';
import { type AssetMeta, type CookOptions, type ImportContext, type ImportedAsset, type Importer } from '../importer';
import { checkOptions, layerOptions } from '../options';

type AssetOf<Kind> = Extract<Asset, { kind: Kind }>;

export interface TransformContext<Source> extends DecodeContext {
  options: CookOptions;
  /** Reads another source of the same kind. */
  decode(path: string): Source;
}

export interface Transformed<Result extends Asset = Asset> extends Pick<ImportedAsset, 'quality' | 'role'> {
  asset: Result;
  meta: Pick<AssetMeta, 'format'> & Partial<AssetMeta>;
}

interface Definition<Kind extends AssetMeta['kind']> extends Pick<Importer, 'id' | 'version' | 'options'> {
  kind: Kind;
  /** Where the options may choose another than the format that only a cook writes. */
  outputFor?(options: CookOptions): FormatOutput | undefined;
  transform(asset: AssetOf<Kind>, context: TransformContext<AssetOf<Kind>>): Transformed;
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

function decodeNow(bytes: Uint8Array, path: string, context: ImportContext): Decoded {
  const format = identify(bytes.subarray(0, HEAD_BYTES), path);
  const diagnostics: Diagnostic[] = [];
  const asset = format.reader().decodeBytes?.(bytes, { path, diagnostics, dependencies: dependenciesIn(context) });
  if (asset) return { path, size: bytes.length, asset, diagnostics };
  throw new AssetError(`${format.label} is read only as a source of its own, by helio cook or the editor.`);
}

/** A viewer draws what it can of a damaged file, but a game must not ship it. */
export function wholeAsset<Kind extends Asset['kind']>({ asset, diagnostics }: Decoded, kind: Kind): AssetOf<Kind> {
  const fault = diagnostics.find(({ severity }) => severity === 'error');
  if (fault) throw new AssetError(fault.message, fault);
  if (asset.kind === kind) return asset as AssetOf<Kind>;
  throw new AssetError(
    `A file of this name is cooked as a ${KIND_LABELS[kind].toLowerCase()}, but its kind is ${KIND_LABELS[asset.kind]}.`,
  );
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

  outputFor(options: CookOptions): FormatOutput {
    return this.definition.outputFor?.(options) ?? this.output;
  }

  import(source: Uint8Array, path: string, context: ImportContext): ImportedAsset {
    return this.convert(decodeNow(source, path, context), context);
  }

  convert(decoded: Decoded, context: ImportContext): ImportedAsset {
    const { id, version, kind, transform } = this.definition;
    const { path, size, diagnostics } = decoded;
    checkOptions(context);
    const [options, dependencies] = [layerOptions(context), dependenciesIn(context)];
    const decode = (file: string): AssetOf<Kind> => {
      try {
        const bytes = dependencies.read(file);
        if (!bytes) throw new AssetError('The file cannot be read.');
        return wholeAsset(decodeNow(bytes, file, context), kind);
      } catch (error) {
        const fault = toDiagnostic(error);
        throw new AssetError(fault.message, { file, ...fault });
      }
    };
    const { asset, meta, quality, role } = transform(wholeAsset(decoded, kind), {
      path,
      diagnostics,
      options,
      dependencies,
      decode,
    });
    const output = this.outputFor(options);
    const written = { path: context.outputPath ?? path, diagnostics, cookedPathOf: context.cookedPathOf };
    const payload = output.writer().encodeBytes!(asset, written);
    const { format, width = 0, height = 0, mipCount = 0, vertexCount = 0, triangleCount = 0 } = meta;
    const sizes = { width, height, mipCount, vertexCount, triangleCount };
    return {
      importerId: id,
      importerVersion: version,
      runtimeExt: output.extension,
      payload,
      meta: { kind, format, ...sizes, sourceBytes: size, payloadBytes: payload.length },
      diagnostics,
      quality,
      role,
    };
  }
}
