import { dirname } from 'pathe';
import type { Located, PicturePick } from '../../asset/links';
import { startReading } from '../../catalog/open';
import { referencesOf } from '../../io/references';
import { isCooked } from '../texture/reference';
import { rangeAsHex, saveRange } from './byteRanges';
import { editedLine } from './editedLine';
import { inspect } from './inspection';
import type { PathCandidate } from './pathCandidates';
import { chainOf } from './recordTree';
import { treeOf } from './openRecords';
import { withSource } from '../../io/fileSystem';
import type { Page, RecordRow } from './messages';
import type { JobContext } from '../../catalog/job';

interface PathSearch {
  /** The text file that holds the candidates. */
  from: string;
  folders: string[];
  candidates: PathCandidate[];
}

export const jobs = {
  inspect,
  rangeAsHex,
  saveRange,
  editedLine,
  isCooked: (path: string, { files }: JobContext) => isCooked(path, files),

  async rootRecord(path: string, context: JobContext): Promise<RecordRow> {
    return (await treeOf(path, context)).root.row;
  },

  async childRecords(page: Page & { path: string; trail: number[] }, context: JobContext): Promise<RecordRow[]> {
    const tree = await treeOf(page.path, context);
    const parent = await tree.follow(page.trail);
    return parent ? (await tree.children(parent, page.start, page.end)).map(({ row }) => row) : [];
  },

  /** Where a pick is stored, and the records that hold those bytes. */
  async locate(
    { path, pick }: { path: string; pick: PicturePick },
    context: JobContext,
  ): Promise<(Located & { chain: RecordRow[]; fileSize: number }) | undefined> {
    const located = await withSource(context.files, path, async (source) => {
      const { reader, input } = await startReading(path, source, context);
      return reader.locate?.(input, pick);
    });
    if (!located) return undefined;
    const tree = await treeOf(path, context);
    const chain = chainOf(await tree.at(located.offset, Math.max(1, located.size)));
    return { ...located, chain, fileSize: tree.root.node.size };
  },

  /** The first candidate that names a file, from beside the text file or from a workspace folder. */
  async resolvePath(
    { from, folders, candidates }: PathSearch,
    context: JobContext,
  ): Promise<(PathCandidate & { path: string }) | undefined> {
    const references = referencesOf(from, context);
    for (const candidate of candidates) {
      for (const folder of new Set([dirname(from), ...folders])) {
        for (const name of candidate.names) {
          const path = await references.find(folder, name);
          if (path !== undefined) return { ...candidate, path };
        }
      }
    }
    return undefined;
  },
};
