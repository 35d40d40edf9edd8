// Change Role: writes a rule for one image into helio.json, and cooks the image.
import * as vscode from 'vscode';
import { type CookState, inputOf } from '../../cook/status';
import { nameOf } from '../../io/paths';
import { type Role, ROLES } from '../../texture/settings';
import { toPath, toUri } from '../locations';
import { askToPick, tellInStatusBar } from '../ui/dialogs';
import { commandLink, escapeMarkdown } from '../ui/markdown';
import { labelText } from '../ui/plainText';
import { saveInputs } from '../ui/unsavedEdits';
import { cook } from './commands';
import type { Cooking } from './cooking';

export const SET_ROLE = 'helio.assets.setRole';

const ABOUT: Record<Role, string> = {
  color: 'a picture, in sRGB',
  cutout: 'colour whose alpha is on or off, such as leaves',
  normal: 'a normal map',
  data: 'values such as roughness, height or a mask',
  hdr: 'light beyond white',
};

/** For a hover: the role, its reason, and a link for each other one. */
export function roleLine({ source, part, role, roleReason = '' }: CookState): string | undefined {
  if (source === undefined || role === undefined) return undefined;
  const links = ROLES.filter((other) => other !== role).map((other) =>
    commandLink(other, SET_ROLE, toUri(inputOf({ source, part })), other),
  );
  return `Role: **${escapeMarkdown(role)}** (${escapeMarkdown(roleReason)})<br>Change to: ${links.join(' · ')}`;
}

export async function setRole(cooking: Cooking, path: string, named: unknown, current?: Role): Promise<void> {
  const choices = ROLES.map((role) => ({ label: role, description: ABOUT[role] + (role === current ? ' (now)' : '') }));
  const role =
    ROLES.find((one) => one === named) ??
    (await askToPick(choices, { placeHolder: `What is ${nameOf(path)} for?` }))?.label;
  if (
    !role ||
    !(await saveInputs(
      (file) => file.endsWith('/helio.json'),
      () => false,
    ))
  )
    return;
  const workspace = vscode.workspace.getWorkspaceFolder(toUri(path));
  const { file, source } = await cooking.jobs.run('cook', 'setRole', {
    path,
    role,
    folder: workspace && toPath(workspace.uri),
  });
  tellInStatusBar(labelText(`Wrote a rule into ${vscode.workspace.asRelativePath(toUri(file))}.`));
  // A role from the command line would outrank the rule.
  await cook(cooking, { paths: [source], keeps: 'flags', flags: source === path ? { role } : {} });
}
