import { buildKernels } from './buildKernels';
import { buildSchema } from './buildSchema';
import { bundle } from './bundle';
import { writeNotices } from './notices';

export async function buildAll(isRelease = true): Promise<void> {
  await buildKernels();
  writeNotices(await bundle(isRelease));
  await buildSchema();
}
