import { readBytes } from '../inspect/byteRanges';
import { byteStyles } from '../inspect/byteStyles';
import { findBytes } from '../inspect/find';
import { chainOf } from '../inspect/recordTree';
import { forgetTree, treeOf } from '../inspect/treeCache';
import { withSource } from '../io/fileSystem';
import type { HexJobs } from '../protocol/hex';
import type { ViewerJobs } from './job';

export const jobs: ViewerJobs<HexJobs> = {
  size({ hasChanged }, { files, document }) {
    if (hasChanged) forgetTree(document.path);
    return withSource(files, document.path, ({ size }) => Promise.resolve(size));
  },
  bytes: (range, context) => readBytes({ ...range, path: context.document.path }, context),
  styles: async (range, context) => byteStyles(await treeOf(context.document.path, context), range),
  chainAt: async (offset, context) => chainOf(await (await treeOf(context.document.path, context)).at(offset)),
  chainNamed: async (path, context) => chainOf((await (await treeOf(context.document.path, context)).named(path))[0]),
  find: (request, { files, document, task }) =>
    withSource(files, document.path, (source) => findBytes(source, request, task)),
};
