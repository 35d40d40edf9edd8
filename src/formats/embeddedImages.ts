import type { OpenContext } from '../asset/format';
import type { Model } from '../asset/model';
import { memorySource } from '../io/byteSource';

/** The context, with the model's embedded images as files at the paths that its materials name. */
export function withImages<Context extends Pick<OpenContext, 'files'>>(
  context: Context,
  { images }: Pick<Model, 'images'>,
): Context {
  if (!images) return context;
  const { files } = context;
  const open: typeof files.open = (path) => {
    const bytes = images.get(path);
    return bytes ? Promise.resolve(memorySource(bytes)) : files.open(path);
  };
  return { ...context, files: { ...files, open } };
}
