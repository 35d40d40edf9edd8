// Which files of a folder go into an archive. Whatever does not is named.
import { AssetError, type Diagnostic } from '../../asset/diagnostics';
import { isSafeMemberName, isWindowsName } from '../../formats/zip/archiveNames';
import { leftoverKind, NOTED_NAMES, readNotedNames, type StoredName } from '../../formats/zip/storedNames';
import type { FileSystem } from '../../io/fileSystem';
import { childOf, isInside, nameOf, withoutExtension } from '../../io/paths';
import { planeFilesOf } from '../planes/reimportTerrain';
import { PLANE_FILES } from '../terrain/names';

export interface PackedFile {
  /** In the archive. */
  name: string;
  path: string;
  /** As the archive that it was extracted from had it. */
  storedName?: StoredName;
}

export async function filesToPack(
  files: FileSystem,
  root: string,
  output: string,
  diagnostics: Diagnostic[],
): Promise<PackedFile[]> {
  if ((await files.stat(root))?.type !== 'directory') throw new AssetError('There is no such folder.', { file: root });
  const [realRoot, noted] = [await files.realPath(root), await readNotedNames(files, root)];
  const notedNames = [...noted.keys()];
  const found: PackedFile[] = [];

  const walk = async (folder: string, prefix: string, outerKind?: string): Promise<void> => {
    const entries = (await files.list(folder)).sort((a, b) => (a.name < b.name ? -1 : 1));
    const planes = entries.some(({ name }) => name === PLANE_FILES.manifest)
      ? await planeFilesOf(files, folder)
      : undefined;
    if (planes?.isPainted) {
      const message = 'These planes were painted but not reimported, so the packed terrain lacks that work.';
      diagnostics.push({ severity: 'warning', file: folder, message });
    }
    // A paint program saves its own file under the image's name.
    const planeStems = planes?.names.filter((name) => /\.png$/i.test(name)).map(withoutExtension);
    const isPlaneFile = (name: string): boolean =>
      !!planes?.names.includes(name) ||
      (/\.(xcf|psd|kra|pdn)$/i.test(name) && !!planeStems?.includes(withoutExtension(name)));

    for (const { name: own, type, isLink } of entries) {
      const [name, path] = [prefix + own, childOf(folder, own)];
      const leaveOut = (severity: Diagnostic['severity'], message: string): number =>
        diagnostics.push({ severity, file: path, message });
      const kind = outerKind ?? leftoverKind(own);
      if (
        name === NOTED_NAMES ||
        (own.toLowerCase() === nameOf(output).toLowerCase() && (await files.isSameFile(path, output)))
      )
        continue;
      if (kind && !notedNames.some((other) => `${other}/`.startsWith(`${name}/`)))
        leaveOut('info', `Left out: it is ${kind}.`);
      else if (isPlaneFile(own)) leaveOut('info', 'Left out: it belongs to exported terrain planes.');
      // An archive is for sharing, so a link must not pull in a file from elsewhere on the machine.
      else if (isLink && (type !== 'file' || !isInside(realRoot, await files.realPath(path))))
        leaveOut('warning', 'This link is left out. Copy what it leads to into the folder.');
      else if (type === 'other') leaveOut('warning', 'Left out: it is a device or a pipe.');
      else if (type === 'directory') await walk(path, `${name}/`, kind);
      else if (!isSafeMemberName(name) || name.includes('\\'))
        throw new AssetError('No archive can hold this name: it is too long, only dots, or has : or \\. Rename it.', {
          file: path,
        });
      else {
        if (!isWindowsName(name))
          diagnostics.push({
            severity: 'warning',
            file: path,
            message: 'Windows allows no such name, so it cannot be extracted there.',
          });
        found.push({ name, path, storedName: noted.get(name) });
      }
    }
  };
  await walk(root, '');
  return found;
}
