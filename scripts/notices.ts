import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import type { Metafile } from 'esbuild';
import { join } from 'pathe';
import { ROOT } from './project';

/** No bundler input shows these: the kernels hold parts of their compiler's library, and the others are embedded. */
const COMPILED_IN = ['assemblyscript', '@cwasm/jpeg-turbo', 'lcms-wasm', 'zstddec'].map(
  (name) => `node_modules/${name}`,
);

/** Compiled into packages that do not bring their notices. */
const CODECS = [
  '## Basis Universal\n\nCopyright Binomial LLC. Licence: Apache-2.0, whose text is under @jsquash/webp.',
  '## libjpeg-turbo\n\nThis software is based in part on the work of the Independent JPEG Group. Copyright D. R. Commander ' +
    'and the libjpeg-turbo Project. Licences: IJG and BSD-3-Clause, whose text is under zstddec.',
  '## Little CMS\n\nCopyright Marti Maria Saguer. Licence: MIT, whose text is under lcms-wasm.',
];

/** A library's own, and that of a codec which it has compiled in. */
const LICENCE_FILE = /^(codec[\\/])?(licen[cs]e|notice|copying)/i;

function noticeOf(folder: string): string {
  const manifest = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8')) as Record<string, string | undefined>;
  const texts = readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((name) => LICENCE_FILE.test(name))
    .map((name) => `\`\`\`\`text\n${readFileSync(join(folder, name), 'utf8').trim()}\n\`\`\`\``);
  return [`## ${manifest.name} ${manifest.version}`, `Licence: ${manifest.license ?? 'see below'}`, ...texts].join(
    '\n\n',
  );
}

/** Lists every library that has code in a bundle, with its licence. */
export function writeNotices(bundles: Metafile[]): void {
  const inputs = bundles.flatMap(({ inputs }) => Object.keys(inputs));
  const folders = inputs.flatMap((input) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(input)?.[0] ?? []);
  const notices = [...new Set([...folders, ...COMPILED_IN])]
    .map((folder) => join(ROOT, folder))
    .filter((folder) => existsSync(folder))
    .map(noticeOf)
    .sort();
  const heading = '# Third-party notices\n\nHelio Assets includes these libraries.';
  writeFileSync(join(ROOT, 'dist/THIRD-PARTY-NOTICES.md'), `${[heading, ...notices, ...CODECS].join('\n\n')}\n`);
}
