// PLACEHOLDER: the library entry.
export { AssetError } from './asset/diagnostics';
