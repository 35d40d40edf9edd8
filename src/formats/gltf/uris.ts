import { dirname } from 'pathe';
import type { DecodeContext } from '../../asset/format';

export const isDataUri = (uri: string): boolean => /^data:/i.test(uri);

export const dataOf = (uri: string): Uint8Array => Buffer.from(uri.slice(uri.indexOf(',') + 1), 'base64');

/** The file name that a URI stands for. Many exporters leave a "%" in a name as it is. */
export function fileNameOf(uri: string): string {
  try {
    return decodeURIComponent(uri);
  } catch {
    return uri;
  }
}

export function findUri(uri: string, { dependencies, path }: DecodeContext): string | undefined {
  return dependencies.find(dirname(path), fileNameOf(uri)) ?? dependencies.find(dirname(path), uri);
}
