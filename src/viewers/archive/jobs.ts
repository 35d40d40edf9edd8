import { formatBytes } from '../../asset/description';
import { AssetError } from '../../asset/diagnostics';
import type { OpenContext } from '../../asset/format';
import { formatNamed } from '../../catalog/identify';
import type { JobContext, OpenDocument, ViewerContext, ViewerJobs } from '../../catalog/job';
import { type ArchiveIndex, openArchive, selectMembers } from '../../formats/zip/archiveIndex';
import { isSafeMemberName } from '../../formats/zip/archiveNames';
import { existingMembers, type Extraction, extractMembers } from '../../formats/zip/extract';
import { MAX_INFLATED_BYTES } from '../../formats/zip/zipMember';
import { readAll } from '../../io/byteSource';
import { type DirectoryEntry, type FileStat, withSource } from '../../io/fileSystem';
import { textExcerpt } from './excerpt';
import type { ArchiveJobs } from './messages';
import { ArchiveRows } from './rows';

type ExtractRequest = { path: string; folder: string; force?: boolean };

const shownRows = new WeakMap<OpenDocument, ArchiveRows>();

/** While the archive is missing or half written, the last listing goes on serving. */
async function rowsOf({ files, document }: ViewerContext): Promise<ArchiveRows> {
  const archive = await openArchive(files, document.path).catch(
    (error: Error): ArchiveIndex | Promise<never> => shownRows.get(document)?.archive ?? Promise.reject(error),
  );
  let rows = shownRows.get(document);
  if (rows?.archive !== archive) shownRows.set(document, (rows = new ArchiveRows(files, archive)));
  return rows;
}

/** Packing takes a folder with a terrain at its top for one map's own. */
const isPinned = (name: string): boolean => !name.includes('/') && formatNamed(name)?.kind === 'terrain';

const pageJobs: ViewerJobs<ArchiveJobs> = {
  rows: async (request, context) => (await rowsOf(context)).page(request),
  indexOf: async (request, context) => (await rowsOf(context)).indexOf(request),
  untilIndexed: async (_, context) => (await rowsOf(context)).indexed,

  async preview(member, context) {
    if (!isSafeMemberName(member)) throw new AssetError('This member’s name is no valid path.');
    const path = `${context.document.path}/${member}`;
    const { inspect } = await import('../inspect/inspection');
    const { report, thumbnail } = await inspect({ path, wantsThumbnail: true }, context);
    return {
      report,
      picture: thumbnail && `data:image/png;base64,${Buffer.from(thumbnail).toString('base64')}`,
      excerpt: await textExcerpt(context.files, path),
    };
  },
};

export const jobs = {
  ...pageJobs,
  stat: (path: string, { files }: JobContext): Promise<FileStat | undefined> => files.stat(path),
  list: (path: string, { files }: JobContext): Promise<DirectoryEntry[]> => files.list(path),
  read: (path: string, { files }: JobContext): Promise<Uint8Array> =>
    withSource(files, path, (source) => {
      if (source.size <= MAX_INFLATED_BYTES) return readAll(source);
      throw new AssetError(`The member has ${formatBytes(source.size)}, too much to open as text. Extract it first.`);
    }),
  existingMembers: async ({ path, folder }: ExtractRequest, { files }: JobContext): Promise<string[]> =>
    existingMembers(await selectMembers(files, path), folder, files),
  extract: async ({ path, folder, force }: ExtractRequest, context: OpenContext): Promise<Extraction> =>
    extractMembers(await selectMembers(context.files, path), folder, { ...context, force, isPinned }),
};
