// terrain.json, which describes a folder of exported planes. Users edit its list of layers.
import { join } from 'pathe';
import * as z from 'zod';
import { AssetError } from '../../asset/diagnostics';
import { PLANE_FILES } from '../terrain/format';
import { type FileSystem, readFile } from '../../io/fileSystem';
import { parseJsonFile, pathSchema } from '../../io/jsonFile';
import { isRemoteReference } from '../../io/references';
import { decodeText } from '../../io/text';

const SCHEMA = z.strictObject({
  version: z.literal(1, {
    error: ({ input }) =>
      typeof input === 'number' && input > 1
        ? 'This folder was exported by a later Helio. Update to read it'
        : 'Expected 1',
  }),
  /** The exported terrain, relative to the folder. */
  terrain: pathSchema().refine((path) => !isRemoteReference(path), 'Expected a path, not a URL or a network share'),
  floor: z.enum(['surface', 'underground']),
  heightScale: z.strictObject({ stepsPerUnit: z.number().positive(), zero: z.number() }),
  layers: z.array(
    z.strictObject({
      image: pathSchema().regex(/^[^\\/]+$/, 'Expected the name of an image in this folder'),
      tile: pathSchema().refine((path) => !path.includes('\\'), 'The game’s paths use forward slashes'),
    }),
  ),
});

export type Manifest = z.infer<typeof SCHEMA>;

export async function readManifest(files: FileSystem, folder: string): Promise<Manifest> {
  const path = join(folder, PLANE_FILES.manifest);
  if (!(await files.stat(path)))
    throw new AssetError(`The folder has no ${PLANE_FILES.manifest}. Export a terrain’s planes first.`, {
      file: folder,
    });
  const { value, diagnostics } = parseJsonFile(decodeText(await readFile(files, path)), path, SCHEMA);
  if (!value) throw new AssetError(diagnostics[0].message, diagnostics[0]);
  return value;
}
