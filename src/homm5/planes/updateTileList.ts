import { basename, dirname } from 'pathe';
import { type Diagnostic, toDiagnostic } from '../../asset/diagnostics';
import { type FileSystem, readFile, throughLink, withSource, writeFile } from '../../io/fileSystem';
import { References } from '../../io/references';
import { readContainerFile } from '../container/read';
import { keepBackup } from '../mod/backup';
import { parseTerrain } from '../terrain/parse';
import { FLOORS } from '../terrain/terrain';
import { findMapDescriptor } from '../xdb/findMapDescriptor';
import { TERRAIN_ELEMENTS } from '../xdb/mapDescriptor';
import { parseExactly } from '../xdb/splice';
import { withTileList } from '../terrain/tileList';
import { child } from '../xdb/xml';

/** Brings `tiles` in step in the descriptor beside a terrain that was written. @param before The tiles that it had. */
export async function updateTileList(files: FileSystem, terrainPath: string, before: string[]): Promise<Diagnostic[]> {
  const file = await findMapDescriptor(terrainPath, { files });
  if (file === undefined) return [];
  try {
    const bytes = await readFile(files, file);
    const { text, root } = parseExactly(file, bytes);
    const used: string[] = [];
    let dropped = before;
    for (const floor of FLOORS) {
      const name = basename(child(root, TERRAIN_ELEMENTS[floor])?.href ?? '');
      const path = await new References(files).find(dirname(file), name);
      const terrain = path && parseTerrain(await withSource(files, path, readContainerFile), path);
      if (terrain) used.push(...terrain.layers.map((layer) => layer.path));
      // A floor that is named but not found may need any of them.
      else if (name) dropped = [];
    }
    const edited = withTileList(text, root, used, dropped);
    if (edited === text) return [];
    await keepBackup(files, file, bytes);
    await writeFile(files, await throughLink(files, file), edited);
    return [{ severity: 'info', file, message: 'Its list of tiles was updated.' }];
  } catch (error) {
    return [
      { severity: 'warning', file, message: `Its list of tiles was not updated. ${toDiagnostic(error).message}` },
    ];
  }
}
