// npm start: opens VS Code with the packaged extension on the samples.
import { randomBytes } from 'node:crypto';
import { join } from 'pathe';
import { ROOT } from './project';
import { findVsCode } from './vscode/find';
import { prepareProfile, serverAddress, startVsCode } from './vscode/launch';
import { packageExtension } from './vsix';

const samples = join(ROOT, 'samples');
const installation = await findVsCode();
const profile = {
  home: join(ROOT, '.vscode-test/start'),
  settings: {
    'workbench.startupEditor': 'none',
    'git.openRepositoryInParentFolders': 'never',
    'workbench.secondarySideBar.defaultVisibility': 'hidden',
    'chat.disableAIFeatures': true,
  },
  extensions: [await packageExtension()],
  password: randomBytes(12).toString('hex'),
};
prepareProfile(installation, profile);
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, () => process.exit());

const editor = startVsCode(installation, profile, ['--disable-workspace-trust', samples]);
if (installation.kind === 'server')
  console.log(`\nOpen ${await serverAddress(editor, samples)}\nPassword: ${profile.password}`);
console.log('Click a file, or run “Helio: Get Started” for a tour. Press Ctrl+C here to stop.');
