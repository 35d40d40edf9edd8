import { type AssetKind, formatCount } from '../../asset/description';
import { type Diagnostic, toDiagnostic } from '../../asset/diagnostics';
import type { Format, OpenContext } from '../../asset/format';
import { formatNamed } from '../../catalog/identify';
import { META_EXTENSION } from '../../cook/meta';
import { childOf, isSkippedName, nameOf } from '../../io/paths';
import { paceOf } from '../../io/task';
import type { GalleryItem } from './messages';

const MAX_ITEMS = 100_000;
const SHOWN_KINDS: readonly AssetKind[] = ['texture', 'mesh', 'terrain', 'map', 'archive'];

/**
 * The assets in a folder or an archive and below it, by their names. A model's document stands for the mesh file that
 * it uses, whose name may tell nothing. Links to folders are not followed.
 */
export async function listAssets(
  root: string,
  { files, task }: OpenContext,
): Promise<{ items: GalleryItem[]; folders: string[]; warnings: Diagnostic[] }> {
  const { compare } = new Intl.Collator('en', { numeric: true });
  const pace = paceOf(task);
  const items: GalleryItem[] = [];
  const folders: string[] = [];
  const warnings: Diagnostic[] = [];
  const warn = (message: string): void => void warnings.push({ severity: 'warning', message });
  const searched = new Set<Format>();
  const [modelRoutes, usedNames] = [new Set<string>(), new Set<string>()];
  const findModels = async (format: Format): Promise<void> => {
    searched.add(format);
    const found = await format.modelsIn?.(root, files);
    for (const { member } of found?.models ?? []) modelRoutes.add(member.toLowerCase());
    for (const name of found?.used ?? []) usedNames.add(name);
  };
  const visit = async (folder: string, prefix: string): Promise<void> => {
    await pace(0);
    folders.push(folder);
    const entries = await files.list(folder).catch((error: unknown) => {
      if (prefix === '') throw error;
      warn(`The folder ${prefix} is left out. ${toDiagnostic(error).message}`);
      return [];
    });
    entries.sort((a, b) => compare(a.name, b.name));
    const names = new Set(entries.map(({ name }) => name));
    for (const { name, type } of entries) {
      const format = type === 'file' ? formatNamed(childOf(folder, name)) : undefined;
      if (!format) continue;
      if (!searched.has(format)) await findModels(format);
      const { output } = format;
      const kind = modelRoutes.has((prefix + name).toLowerCase()) ? 'mesh' : format.kind;
      const isCooked = output?.isCookedOnly === true || (output?.hasMips === true && names.has(name + META_EXTENSION));
      if (SHOWN_KINDS.includes(kind) && items.length < MAX_ITEMS) items.push({ route: prefix + name, kind, isCooked });
    }
    for (const { name, type, isLink } of entries) {
      if (type === 'directory' && !isLink && !isSkippedName(name) && items.length < MAX_ITEMS)
        await visit(childOf(folder, name), `${prefix}${name}/`);
    }
  };
  await visit(root, '');
  if (items.length === MAX_ITEMS)
    warn(`Only the first ${formatCount(MAX_ITEMS)} files are listed. Show the gallery of a subfolder for the rest.`);
  const isUsed = ({ route, kind }: GalleryItem): boolean =>
    kind === 'mesh' && usedNames.has(nameOf(route).toLowerCase());
  return { items: items.filter((item) => !isUsed(item)), folders, warnings };
}
