// The data roots that a project's helio.json lists.
import * as z from 'zod';
import { AssetError } from '../../asset/diagnostics';
import { type FileSystem, readFile } from '../../io/fileSystem';
import { parseJsonFile, pathSchema } from '../../io/jsonFile';
import { childOf, isInside, resolve } from '../../io/paths';
import { isRemoteReference } from '../../io/references';
import { decodeText } from '../../io/text';

export const CONFIG_NAME = 'helio.json';

/** In order. Undefined where this very folder has no such list. */
export async function listedRootsIn(files: FileSystem, folder: string): Promise<string[] | undefined> {
  const file = childOf(folder, CONFIG_NAME);
  if ((await files.stat(file))?.type !== 'file') return undefined;
  const text = decodeText(await readFile(files, file));
  if (!text.includes('"roots"')) return undefined;
  const schema = z.looseObject({
    roots: z
      .array(
        pathSchema()
          .min(1)
          .refine((route) => !isRemoteReference(route), 'Expected a folder'),
      )
      .optional(),
  });
  const { value, diagnostics } = parseJsonFile(text, file, schema);
  if (!value) throw new AssetError(diagnostics[0].message, diagnostics[0]);
  const roots = value.roots?.map((route) => resolve(folder, route));
  for (const root of roots ?? []) {
    if (
      (await files.stat(root))?.type === 'directory' &&
      isInside(await files.realPath(folder), await files.realPath(root))
    )
      continue;
    throw new AssetError(`"roots" lists ${root}, which is no folder inside this project.`, { file });
  }
  return roots;
}
