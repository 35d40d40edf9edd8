import { basename } from 'pathe';
import { type Diagnostic, toDiagnostic } from '../asset/diagnostics';
import type { OpenContext } from '../asset/format';
import { checkpoint } from '../io/task';

export interface MaterialImages<Image> {
  byPath: Map<string, Image>;
  /** A warning for each texture that could not be read. */
  failures: (Diagnostic & { file: string })[];
}

/** Loads a model's textures one at a time. One that fails is named, and the model does without it. */
export async function loadMaterialImages<Image>(
  paths: readonly string[],
  { task }: OpenContext,
  load: (path: string) => Promise<Image>,
): Promise<MaterialImages<Image>> {
  const images: MaterialImages<Image> = { byPath: new Map(), failures: [] };
  for (const [index, path] of paths.entries()) {
    await checkpoint(task, index / paths.length);
    try {
      images.byPath.set(path, await load(path));
    } catch (error) {
      task.signal.throwIfAborted();
      const cause = toDiagnostic(error);
      const message = `The texture ${basename(path)} is left out. ${cause.message}`;
      images.failures.push({ ...cause, severity: 'warning', file: path, message });
    }
  }
  return images;
}
