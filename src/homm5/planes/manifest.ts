// terrain.json, which describes a folder of exported planes. Users edit its list of layers.
import { homedir, hostname } from 'node:os';
import { join } from 'pathe';
import * as z from 'zod';
import { AssetError } from '../../asset/diagnostics';
import { PLANE_FILES } from '../terrain/names';
import { type FileSystem, readFile } from '../../io/fileSystem';
import { digestOf } from '../../io/digest';
import { resolve, routeTo } from '../../io/paths';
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
  /** The exported terrain: relative to the folder, or its whole path from another drive or share. */
  terrain: pathSchema(),
  /** For a terrain on a share: see `terrainReference`. */
  exportKey: z.string().optional(),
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

const keyOf = (folder: string, terrain: string): string =>
  digestOf(Buffer.from([hostname(), homedir(), folder, terrain].join('\n').toLowerCase())).sha256;

/** Even a look at a stranger's share may send credentials away, so the key shows that this user named it for this folder. */
export function terrainReference(folder: string, terrainPath: string): Pick<Manifest, 'terrain' | 'exportKey'> {
  const terrain = routeTo(folder, terrainPath);
  return { terrain, exportKey: isRemoteReference(terrain) ? keyOf(folder, terrain) : undefined };
}

/** The terrain that the folder was exported from. Undefined for one on a share that someone else has named. */
export async function exportedTerrainPath(files: FileSystem, folder: string): Promise<string | undefined> {
  const { terrain, exportKey } = await readManifest(files, folder);
  return isRemoteReference(terrain) && exportKey !== keyOf(folder, terrain) ? undefined : resolve(folder, terrain);
}
