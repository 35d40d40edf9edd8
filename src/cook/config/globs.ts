import picomatch from 'picomatch';

/** A glob matches a file, or a folder with all that is in it. One without an inner slash matches at any depth. */
function expand(glob: string): string[] {
  const trimmed = glob.replaceAll('\\', '/').replace(/\/+$/, '');
  const anchored = trimmed.includes('/') ? trimmed.replace(/^\.?\/+/, '') : `**/${trimmed}`;
  return [anchored, `${anchored}/**`].filter(Boolean);
}

/** Tests a route from the project's folder. Letter case is ignored, and a leading `!` takes matches away again. */
export function globTest(globs: string | readonly string[]): (route: string) => boolean {
  const all = [globs].flat();
  const wanted = all.filter((glob) => !glob.startsWith('!'));
  const unwanted = all.filter((glob) => glob.startsWith('!')).map((glob) => glob.slice(1));
  const settings = { dot: true, nocase: true, windows: false };
  const isWanted = picomatch(wanted.length === 0 && unwanted.length > 0 ? '**' : wanted.flatMap(expand), settings);
  const isUnwanted = picomatch(unwanted.flatMap(expand), settings);
  return (route) => isWanted(route) && !isUnwanted(route);
}
