import { AssetError } from '../../asset/diagnostics';
import type { FileStat, FileSystem } from '../../io/fileSystem';
import type { ArchiveIndex } from './archiveIndex';
import { enclosingArchiveNames } from './archiveNames';
import type { ArchiveFiles } from './storedNames';

function refuse({ path }: ArchiveIndex): never {
  throw new AssetError('Nothing can be written into an archive. Extract it first.', { file: path });
}

/**
 * Lets a path lead into an archive: `Level.zip/Textures/Wall.dds`. The archive itself stays a file, which can also be
 * listed like a folder.
 */
export function withArchives(plain: FileSystem, codePage?: string): ArchiveFiles {
  const enter = async (path: string): Promise<ArchiveIndex | undefined> => {
    let archive: ArchiveIndex | undefined;
    for (const candidate of enclosingArchiveNames(path)) {
      const stat: FileStat | undefined = archive
        ? archive.stat(candidate.slice(archive.path.length + 1))
        : await plain.stat(candidate);
      if (stat?.type === 'file') archive = await (await import('./archiveIndex')).openArchive(files, candidate, stat);
    }
    return archive;
  };

  /** An ordinary path goes straight to the plain file system. */
  const route =
    <Result, Rest extends unknown[]>(
      outside: (path: string, ...rest: Rest) => Promise<Result>,
      inside: (archive: ArchiveIndex, name: string) => Result | Promise<Result>,
      suffix = '',
    ) =>
    async (path: string, ...rest: Rest): Promise<Result> => {
      const archive = enclosingArchiveNames(path + suffix).length > 0 && (await enter(path + suffix));
      return archive
        ? inside(archive, path.slice(archive.path.length + 1).replace(/\/+$/, ''))
        : outside(path, ...rest);
    };

  const files: ArchiveFiles = {
    codePage,
    stat: route(plain.stat, (archive, name) => archive.stat(name)),
    list: route(plain.list, (archive, name) => [...(archive.list(name) ?? [])], '/'),
    open: route(plain.open, (archive, name) => archive.open(name)),
    realPath: route(plain.realPath, async (archive, name) => `${await files.realPath(archive.path)}/${name}`),
    isSameFile: plain.isSameFile,
    stage: route(plain.stage, refuse),
    remove: route(plain.remove, refuse),
  };
  return files;
}
