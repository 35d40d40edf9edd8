// The package's library entry: the importer interface.
export { AssetError, type Diagnostic } from './asset/diagnostics';
export { defaultRegistry } from './cook/defaultRegistry';
export {
  type AssetMeta,
  type CookOptions,
  DEFAULT_OPTIONS,
  type ImportContext,
  type ImportedAsset,
  type Importer,
  type MipQuality,
} from './cook/importer';
export { ImporterRegistry } from './cook/registry';
