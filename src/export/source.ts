import type { OpenContext } from '../asset/format';
import { formatWithId } from '../catalog/identify';
import { openAsset, type Opened } from '../catalog/open';
import { isInside, routeTo, folderOf } from '../io/paths';
import { findProjectOf, outsideProjectMessage } from '../io/project';

/** Opens a file whose content is to be copied elsewhere. What it refers to outside its project is left out, and named. */
export async function openWithinProject(path: string, context: OpenContext): Promise<Opened> {
  const { files, gameData, workspaceFolders, confinedTo } = context;
  const opened = await openAsset(path, context);
  if (opened.dependencies.length === 0 || formatWithId(opened.format?.id)?.hasOwnRoots) return opened;
  const project = await findProjectOf(files, path, workspaceFolders);
  const realPathOf = (place: string): Promise<string | undefined> => files.realPath(place).catch(() => undefined);
  const roots = await Promise.all([project, folderOf(path), ...gameData].map(realPathOf));
  const outside: string[] = [];
  for (const dependency of opened.dependencies) {
    const real =
      (await files.stat(dependency).catch(() => undefined))?.type === 'file' && (await realPathOf(dependency));
    if (real && !roots.some((root) => root !== undefined && isInside(root, real))) outside.push(dependency);
  }
  if (outside.length === 0) return opened;
  // Restricted Mode may allow less than the project.
  const isAllowed = confinedTo?.some((folder) => isInside(folder, project)) ?? true;
  const confined = await openAsset(path, { ...context, confinedTo: isAllowed ? [project] : [] });
  const messages = outside.map((file) => outsideProjectMessage(routeTo(folderOf(path), file), project));
  // The reader only knows that it found nothing there.
  const known = new Set(opened.diagnostics.map(({ message }) => message));
  const diagnostics = confined.diagnostics.filter(
    ({ severity, message }) => severity === 'error' || known.has(message),
  );
  return {
    ...confined,
    dependencies: opened.dependencies,
    diagnostics: [...messages.map((message) => ({ severity: 'warning' as const, message })), ...diagnostics],
  };
}
