// PLACEHOLDER
import type { Asset } from '../asset/asset';
import type { OpenContext } from '../asset/format';

/** A PNG that fits a square of `side` pixels, or nothing for a kind without a picture. */
export function thumbnailPng(_asset: Asset, _side: number, _context: OpenContext): Promise<Uint8Array | undefined> {
  return Promise.resolve(undefined);
}
