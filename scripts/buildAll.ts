import { buildKernels } from './buildKernels';
import { buildSchema } from './buildSchema';
import { bundle } from './bundle';

export async function buildAll(isRelease = true): Promise<void> {
  await buildKernels();
  await bundle(isRelease);
  await buildSchema();
}
