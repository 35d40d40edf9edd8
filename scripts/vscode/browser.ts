// Finds or fetches the browser that shows code-server to the tests. Nothing is installed outside the user's cache.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'pathe';
import { chromium } from 'playwright-core';
import which from 'which';
import { CACHE } from './find';

const NAMES = [
  'chromium',
  'chromium-browser',
  'google-chrome',
  '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
];

const LAUNCHER = `#!/bin/sh
root=$(dirname "$0")/root
for folder in "$root"/lib/*-linux-gnu* "$root"/usr/lib/*-linux-gnu* "$root"/usr/lib/*-linux-gnu*/pulseaudio; do
  LD_LIBRARY_PATH="$folder\${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
done
export LD_LIBRARY_PATH FONTCONFIG_FILE="$root/fonts.conf"
exec "$root/usr/lib/chromium/chromium" "$@"
`;

const FONTS = `<fontconfig>
  <dir prefix="relative">usr/share/fonts</dir>
  <dir>/usr/share/fonts</dir>
  <cachedir prefix="xdg">fontconfig</cachedir>
  <alias><family>monospace</family><prefer><family>DejaVu Sans Mono</family></prefer></alias>
  <alias><family>sans-serif</family><prefer><family>DejaVu Sans</family></prefer></alias>
</fontconfig>
`;

/** Unpacks Debian's Chromium with the libraries and the font that this machine lacks, as a bare container does. */
function debianChromium(): string {
  const prefix = join(CACHE, 'chromium');
  const [launcher, root, apt] = ['chromium', 'root', 'apt'].map((name) => join(prefix, name));
  if (existsSync(launcher)) return launcher;
  console.log(`Unpacking Chromium in ${prefix}`);
  rmSync(prefix, { recursive: true, force: true });
  for (const name of ['lists', 'archives']) mkdirSync(join(apt, name, 'partial'), { recursive: true });
  const options = [`Dir::State::lists=${apt}/lists`, `Dir::Cache=${apt}`, 'Debug::NoLocking=1'].flatMap((option) => [
    '-o',
    option,
  ]);
  for (const step of ['update', 'install -y --download-only --no-install-recommends chromium fonts-dejavu-core'])
    execFileSync('apt-get', ['-qq', ...options, ...step.split(' ')], { stdio: 'inherit' });
  for (const name of readdirSync(join(apt, 'archives')).filter((name) => name.endsWith('.deb')))
    execFileSync('dpkg-deb', ['--extract', join(apt, 'archives', name), root]);
  rmSync(apt, { recursive: true });
  writeFileSync(join(root, 'fonts.conf'), FONTS);
  writeFileSync(launcher, LAUNCHER, { mode: 0o755 });
  return launcher;
}

/** CHROMIUM names one. */
export function findChromium(): string {
  const found = [process.env.CHROMIUM, ...NAMES]
    .map((name) => name && which.sync(name, { nothrow: true }))
    .find(Boolean);
  if (found) return found;
  if (existsSync('/etc/os-release') && /^ID=debian$/m.test(readFileSync('/etc/os-release', 'utf8')))
    return debianChromium();
  if (!existsSync(chromium.executablePath()))
    execFileSync('npx', ['playwright-core', 'install', 'chromium'], { stdio: 'inherit' });
  return chromium.executablePath();
}
