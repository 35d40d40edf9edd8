import { buildKernels } from './buildKernels';
import { bundle } from './bundle';
import { writeNotices } from './notices';

export async function buildAll(isRelease = true): Promise<void> {
  await buildKernels();
  writeNotices(await bundle(isRelease));
  // The schema comes from the table of formats, whose readers import what buildKernels writes.
  await (await import('./buildSchema')).buildSchema();
}
