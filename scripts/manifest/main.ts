// npm run manifest: writes the editors' selectors, the menus and the languages into package.json.
import { writeFileSync } from 'node:fs';
import { join } from 'pathe';
import { buildKernels } from '../buildKernels';
import { MANIFEST, ROOT } from '../project';

await buildKernels(); // The table's readers import them.
const { DERIVED } = await import('./derived');
const manifest = { ...MANIFEST, contributes: { ...MANIFEST.contributes, ...DERIVED } };
writeFileSync(join(ROOT, 'package.json'), `${JSON.stringify(manifest, null, 2)}\n`);
