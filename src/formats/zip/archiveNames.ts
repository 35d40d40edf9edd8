export const ARCHIVE_EXTENSIONS = ['.h5m', '.h5u', '.h5c', '.h5p', '.pak', '.zip'];
const ARCHIVE_NAME = new RegExp(`(\\${ARCHIVE_EXTENSIONS.join('|\\')})$`, 'i');
const ARCHIVE_STEP = new RegExp(`(\\${ARCHIVE_EXTENSIONS.join('|\\')})(?=/)`, 'gi');
/** Four times what Windows allows a whole path by default. */
const MAX_MEMBER_NAME_LENGTH = 1024;
/** Of one folder's or file's name, on every common file system. */
const MAX_STEP_LENGTH = 255;

export function hasArchiveName(path: string): boolean {
  return ARCHIVE_NAME.test(path);
}

/** The leading parts of `path` that are named like an archive, outermost first. Any of them may be just a folder. */
export function enclosingArchiveNames(path: string): string[] {
  if (path.search(ARCHIVE_STEP) < 0) return [];
  return Array.from(path.matchAll(ARCHIVE_STEP), (match) => path.slice(0, match.index + match[0].length));
}

/** Whether the name, joined to a folder, stays inside it on every system. A colon makes a drive or a stream on Windows. */
export function isSafeMemberName(name: string): boolean {
  if (name.length > MAX_MEMBER_NAME_LENGTH) return false;
  if (name.length > MAX_STEP_LENGTH && name.split('/').some((step) => step.length > MAX_STEP_LENGTH)) return false;
  return !/(^|\/)[. ]*(\/|$)|[:\0]/.test(name);
}

/** Windows takes `aux.txt` for a device, drops a last dot or space, and forbids some characters. */
export function isWindowsName(name: string): boolean {
  return !/[<>"|?*\p{Cc}]|[. ](\/|$)|(^|\/)(con|prn|aux|nul|(com|lpt)[1-9¹²³]) *(\.|\/|$)/iu.test(name);
}
