// The package's library entry: the importer interface.
export { AssetError, type Diagnostic } from './asset/diagnostics';
export {
  type AssetMeta,
  type CookOptions,
  DEFAULT_OPTIONS,
  type ImportContext,
  type ImportedAsset,
  type Importer,
  type MipQuality,
} from './cook/importer';
export { defaultRegistry, ImporterRegistry } from './cook/registry';
