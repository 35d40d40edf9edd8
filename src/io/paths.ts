import { relative as relativeNatively, resolve as resolveNatively, sep } from 'node:path';
import { dirname, isAbsolute, normalize } from 'pathe';

/** pathe's own `resolve` drops the `//` of a Windows share, which would turn `//server/art` into a local folder. */
export function resolve(...steps: string[]): string {
  return normalize(resolveNatively(...steps.map((step) => step.replaceAll('\\', '/'))));
}

// The rest take normalised absolute paths. A check of thousands of small assets would spend more time in pathe than in
// hashing, and node:path's posix half knows neither drives nor shares, so these leave all but the common case to pathe.

export function nameOf(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

export function folderOf(path: string): string {
  const slash = path.lastIndexOf('/');
  return slash > 2 ? path.slice(0, slash) : dirname(path);
}

export function childOf(folder: string, name: string): string {
  return folder.endsWith('/') ? folder + name : `${folder}/${name}`;
}

/** In lower case and with the dot. Empty when there is none. */
export function extensionOf(path: string): string {
  const dot = path.lastIndexOf('.');
  return dot > path.lastIndexOf('/') + 1 ? path.slice(dot).toLowerCase() : '';
}

export function withoutExtension(path: string): string {
  return path.slice(0, path.length - extensionOf(path).length);
}

/** The route down from `folder` to `path`, or undefined when it is not below it. */
export function routeBelow(folder: string, path: string): string | undefined {
  const prefix = childOf(folder, '');
  if (path.startsWith(prefix)) return path.slice(prefix.length);
  return path === folder ? '' : undefined;
}

/** `C:`, `//server/share` or nothing. */
const rootOf = (path: string): string => /^([a-z]:|\/\/[^/]+\/[^/]+)?/i.exec(path)![0].toLowerCase();

/** No relative route leads to another drive or share, so that is given as the whole path. */
export function routeTo(folder: string, path: string): string {
  return (
    (routeBelow(folder, path) ??
      (rootOf(folder) === rootOf(path) ? relativeNatively(folder, path).replaceAll(sep, '/') : path)) ||
    '.'
  );
}

export function isInside(folder: string, path: string): boolean {
  const route = routeTo(folder, path);
  return route !== '..' && !route.startsWith('../') && !isAbsolute(route);
}

export function follow(folder: string, route: string): string {
  return /^[^./\\][^/\\:]*$/.test(route) ? childOf(folder, route) : resolve(folder, route);
}

/** The folder itself, then each one above it. */
export function* upwardsFrom(folder: string): Generator<string> {
  const isTop = (at: string): boolean => at.endsWith('/') || at.length === rootOf(at).length;
  for (let at = folder; at !== '.'; at = isTop(at) ? '.' : folderOf(at)) yield at;
}

/** A search through folders passes these by. */
export function isSkippedName(name: string): boolean {
  return name.startsWith('.') || name === 'node_modules';
}
