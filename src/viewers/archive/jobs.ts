import { type ArchiveIndex, openArchive } from '../../formats/zip/archiveIndex';
import { isSafeMemberName } from '../../formats/zip/archiveNames';
import { AssetError } from '../../asset/diagnostics';
import { textExcerpt } from '../../homm5/xdbText/excerpt';
import type { ArchiveJobs } from './messages';
import { ArchiveBrowser } from './browser';
import type { OpenDocument, ViewerContext, ViewerJobs } from '../../catalog/job';

const browsers = new WeakMap<OpenDocument, ArchiveBrowser>();

/** While the archive is missing or half written, the last listing goes on serving. */
async function browserOf({ files, document }: ViewerContext): Promise<ArchiveBrowser> {
  const archive = await openArchive(files, document.path).catch(
    (error: Error): ArchiveIndex | Promise<never> => browsers.get(document)?.archive ?? Promise.reject(error),
  );
  let browser = browsers.get(document);
  if (browser?.archive !== archive) browsers.set(document, (browser = new ArchiveBrowser(files, archive)));
  return browser;
}

export const jobs: ViewerJobs<ArchiveJobs> = {
  rows: async (request, context) => (await browserOf(context)).page(request),
  indexOf: async (request, context) => (await browserOf(context)).indexOf(request),
  untilIndexed: async (_, context) => (await browserOf(context)).indexed,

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
