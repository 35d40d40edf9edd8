export const ARCHIVE_EXTENSIONS = ['.h5m', '.h5u', '.h5c', '.h5p', '.pak', '.zip'];

/** The leading parts of `path` that are named like an archive, outermost first. Any of them may be just a folder. */
export function enclosingArchiveNames(path: string): string[] {
  const steps = path.split('/');
  return steps
    .slice(0, -1)
    .flatMap((step, index) =>
      ARCHIVE_EXTENSIONS.some((extension) => step.toLowerCase().endsWith(extension))
        ? [steps.slice(0, index + 1).join('/')]
        : [],
    );
}
