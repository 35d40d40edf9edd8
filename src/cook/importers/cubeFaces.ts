// The six images of a cube map, known by their names.
import type { Dependencies } from '../../asset/format';
import { extensionOf, folderOf, nameOf, withoutExtension } from '../../io/paths';

/** In the order +X, -X, +Y, -Y, +Z, -Z. */
const NAMINGS = [
  ['px', 'nx', 'py', 'ny', 'pz', 'nz'],
  ['posx', 'negx', 'posy', 'negy', 'posz', 'negz'],
  ['right', 'left', 'top', 'bottom', 'front', 'back'],
  ['right', 'left', 'up', 'down', 'front', 'back'],
];

interface CubeFaces {
  /** What the names have in common, which may be nothing. */
  stem: string;
  /** Each way in which the six may be named. */
  namings: string[][];
}

/** Undefined unless the name ends in the word for a face, as `sky_px.png` and `SkyLeft.png` do. */
export function cubeFacesOf(path: string): CubeFaces | undefined {
  const name = withoutExtension(nameOf(path));
  const word = /[A-Z]?[a-z]+$|[A-Z]+$/.exec(name)?.[0] ?? '';
  const prefix = name.slice(0, name.length - word.length);
  const namings = NAMINGS.filter((words) => words.includes(word.toLowerCase())).map((words) =>
    words.map((face) => prefix + face + extensionOf(path)),
  );
  return namings.length > 0 ? { stem: prefix.replace(/[-_. ]+$/, ''), namings } : undefined;
}

/** The six around one of them, by the naming that lacks the fewest. */
export function findCubeFaces(path: string, find: Dependencies['find']): { name: string; file?: string }[] | undefined {
  const countMissing = (faces: { file?: string }[]): number => faces.filter(({ file }) => !file).length;
  return cubeFacesOf(path)
    ?.namings.map((names) => names.map((name) => ({ name, file: find(folderOf(path), name) })))
    .sort((a, b) => countMissing(a) - countMissing(b))[0];
}
