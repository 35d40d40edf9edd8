import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'pathe';
import { ROOT } from './project';

const START = `- **Helio: Get Started** is a tour with pictures, on the bundled samples.
- **Helio: Open Manual** has every key, setting and format.
`;

/**
 * The README as the extension's page in VS Code. That page shows only pictures and links that are on the web, and its
 * reader has no checkout to run commands in.
 */
export function listingOf(readme: string): string {
  return readme
    .replace(/^# .*\n+/, '')
    .replace(/^```[^]*?^```\n/m, START)
    .replace(/^## Manual\n\n(?:\|.*\n)+/m, '')
    .split('\n\n')
    .filter((block) => !block.includes('!['))
    .join('\n\n')
    .replace(/\[([^\]]+)\]\((?!https:)[^)]+\)/g, '$1');
}

/** Gives its path within the project. */
export function writeListing(): string {
  const path = 'dist/listing.md';
  writeFileSync(join(ROOT, path), listingOf(readFileSync(join(ROOT, 'README.md'), 'utf8').replaceAll('\r', '')));
  return path;
}
