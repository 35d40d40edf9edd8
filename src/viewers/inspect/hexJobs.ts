import { readBytes } from './byteRanges';
import { byteStyles } from './byteStyles';
import { findBytes } from './find';
import { chainOf } from './recordTree';
import { treeOf } from './openRecords';
import { withSource } from '../../io/fileSystem';
import type { HexJobs } from './messages';
import type { ViewerJobs } from '../../catalog/job';

export const jobs: ViewerJobs<HexJobs> = {
  size: (_, { files, document }) => withSource(files, document.path, ({ size }) => Promise.resolve(size)),
  bytes: (range, context) => readBytes({ ...range, path: context.document.path }, context),
  styles: async (range, context) => byteStyles(await treeOf(context.document.path, context), range),
  chainAt: async (offset, context) => chainOf(await (await treeOf(context.document.path, context)).at(offset)),
  chainNamed: async (path, context) => chainOf((await (await treeOf(context.document.path, context)).named(path))[0]),
  find: (request, { files, document, task }) =>
    withSource(files, document.path, (source) => findBytes(source, request, task)),
};
