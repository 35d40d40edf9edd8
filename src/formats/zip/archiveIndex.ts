import { LRUCache } from 'lru-cache';
import { AssetError } from '../../asset/diagnostics';
import { type ByteSource, memorySource } from '../../io/byteSource';
import { type DirectoryEntry, type EntryType, type FileStat, type FileSystem, withSource } from '../../io/fileSystem';
import { foldName } from '../../io/folderListing';
import { cachedByVersion, type Versioned } from '../../io/versions';
import { enclosingArchiveNames, isSafeMemberName } from './archiveNames';
import type { ArchiveFiles } from './storedNames';
import { readZipDirectory, type ZipDirectory, type ZipMember } from './zipDirectory';
import { isStored, readMember, storedSource } from './zipMember';

const systemError = (code: string, path: string): Error => Object.assign(new Error(`${code}: ${path}`), { code });

/** A viewer, the inspector and the hex view each open the same member within moments. */
const inflated = new LRUCache<ZipMember, Uint8Array>({
  maxSize: 256 << 20,
  sizeCalculation: (bytes) => bytes.length + 1,
  ttl: 10_000,
  ttlAutopurge: true,
});

/** The later in the directory wins a tie. */
const newerOf = (earlier: ZipMember | undefined, later: ZipMember): ZipMember =>
  earlier && earlier.modifiedMs > later.modifiedMs ? earlier : later;

/** One version of an archive, by member name. Letter case is ignored, as the game does. It holds no file open. */
export class ArchiveIndex {
  private byFoldedName?: Map<string, ZipMember>;
  /** Where several members' names fold alike, the newest of each spelling. */
  private readonly twins = new Map<string, ZipMember>();
  private folders?: Map<string, DirectoryEntry[]>;

  constructor(
    private readonly files: FileSystem,
    readonly path: string,
    private readonly own: FileStat,
    readonly directory: ZipDirectory,
  ) {}

  /** The newest member of this name, in whatever spelling. */
  newestAlike(name: string): ZipMember | undefined {
    return this.members().get(foldName(name));
  }

  /** The newest that is spelt exactly so, or else the newest alike. */
  member(name: string): ZipMember | undefined {
    const member = this.newestAlike(name);
    return member && (this.twins.get(name) ?? member);
  }

  stat(name: string): FileStat | undefined {
    const member = this.member(name);
    // A member's own time may stay or go back when the archive is rewritten.
    const { modifiedMs, changedMs = modifiedMs } = this.own;
    if (member) return { type: 'file', size: member.size, modifiedMs: member.modifiedMs, changedMs };
    return this.list(name) && { type: 'directory', size: 0, modifiedMs, changedMs };
  }

  /** The top level is ''. */
  list(name: string): DirectoryEntry[] | undefined {
    return (this.folders ??= this.buildFolders()).get(name.toLowerCase());
  }

  async open(name: string): Promise<ByteSource> {
    const member = this.member(name);
    if (!member) throw systemError(this.list(name) ? 'EISDIR' : 'ENOENT', `${this.path}/${name}`);
    if (!isStored(member)) {
      const bytes = inflated.get(member) ?? (await this.withBytes((archive) => readMember(archive, member)));
      inflated.set(member, bytes);
      return memorySource(bytes);
    }
    const archive = await this.files.open(this.path);
    try {
      return { ...(await storedSource(archive, member)), close: () => archive.close() };
    } catch (error) {
      await archive.close();
      throw error;
    }
  }

  /** Opens the archive once, for reading many members. */
  withBytes<T>(use: (archive: ByteSource) => Promise<T>): Promise<T> {
    return withSource(this.files, this.path, use);
  }

  private members(): Map<string, ZipMember> {
    if (this.byFoldedName) return this.byFoldedName;
    const members = new Map<string, ZipMember>();
    for (const member of this.directory.members) {
      if (!isSafeMemberName(member.name)) continue;
      const key = foldName(member.name);
      const rival = members.get(key);
      members.set(key, newerOf(rival, member));
      if (rival)
        for (const twin of [rival, member]) this.twins.set(twin.name, newerOf(this.twins.get(twin.name), twin));
    }
    return (this.byFoldedName = members);
  }

  private buildFolders(): Map<string, DirectoryEntry[]> {
    const folders = new Map<string, DirectoryEntry[]>([['', []]]);
    const add = (path: string, type: EntryType): void => {
      const slash = path.lastIndexOf('/');
      folderAt(path.slice(0, Math.max(0, slash))).push({ name: path.slice(slash + 1), type });
    };
    const folderAt = (path: string): DirectoryEntry[] => {
      let entries = folders.get(path.toLowerCase());
      if (entries) return entries;
      add(path, 'directory');
      folders.set(path.toLowerCase(), (entries = []));
      return entries;
    };
    this.directory.folderNames.filter(isSafeMemberName).forEach(folderAt);
    for (const { name } of this.members().values()) add(name, 'file');
    return folders;
  }
}

const indices = new WeakMap<FileSystem, LRUCache<string, Versioned<ArchiveIndex>>>();

/** Lists an archive. The result is kept until the file changes. */
export async function openArchive(files: ArchiveFiles, path: string, known?: FileStat): Promise<ArchiveIndex> {
  const stat = known ?? (await files.stat(path));
  if (!stat) throw systemError('ENOENT', path);
  const cache = indices.get(files) ?? new LRUCache({ max: 2048 });
  indices.set(files, cache);
  const read = async (): Promise<ArchiveIndex> =>
    new ArchiveIndex(
      files,
      path,
      stat,
      await withSource(files, path, (source) => readZipDirectory(source, files.codePage)),
    );
  return cachedByVersion(cache, `${files.codePage} ${path}`, stat, read);
}

export interface Selection {
  archive: ArchiveIndex;
  members: readonly ZipMember[];
}

/** The members at or below `path`, which is an archive, or a folder or a file in one. */
export async function selectMembers(files: FileSystem, path: string): Promise<Selection> {
  for (const file of enclosingArchiveNames(`${path}/`).reverse()) {
    if ((await files.stat(file))?.type !== 'file') continue;
    if (file === path) break;
    const archive = await openArchive(files, file);
    const name = path.slice(file.length + 1);
    if (!archive.stat(name)) throw new AssetError(`The archive holds nothing named ${name}.`, { file });
    const isBelow = (member: ZipMember): boolean =>
      `${member.name}/`.toLowerCase().startsWith(`${name.toLowerCase()}/`);
    return { archive, members: archive.directory.members.filter(isBelow) };
  }
  const archive = await openArchive(files, path);
  return { archive, members: archive.directory.members };
}
