import { createVSIX } from '@vscode/vsce';
import { join } from 'pathe';
import { buildAll } from './buildAll';
import { writeListing } from './listing';
import { MANIFEST, ROOT } from './project';

/** Builds and packages the extension, and gives the package's path. */
export async function packageExtension(folder = ROOT): Promise<string> {
  const packagePath = join(folder, `${MANIFEST.name}-${MANIFEST.version}.vsix`);
  await buildAll();
  await createVSIX({
    cwd: ROOT,
    packagePath,
    readmePath: writeListing(),
    dependencies: false,
    allowMissingRepository: true,
    rewriteRelativeLinks: false,
  });
  return packagePath;
}
