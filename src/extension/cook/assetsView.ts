import { basename, dirname } from 'pathe';
import * as vscode from 'vscode';
import { countOf, formatCount } from '../../asset/description';
import { AssetError } from '../../asset/diagnostics';
import { looksLikeAsset } from '../../catalog/identify';
import { ChangeQueue } from '../../cook/changeQueue';
import type { AssetOrder } from '../../cook/listing';
import { type CookState, inputOf, pathOf, stateText } from '../../cook/status';
import { figuresOf } from '../../cook/summary';
import { registerCommand } from '../commands';
import { assetHover } from '../inspect/assetHover';
import { toPath } from '../locations';
import { targetUri } from '../targets';
import { askToPick, confirm } from '../ui/dialogs';
import { type Cooking, diskFolderPaths } from './cooking';
import { SET_ROLE, setRole } from './setRole';
import { STATE_LOOKS } from './stateLook';

const VIEW = 'helio.assets';
const ORDER_KEY = 'helio.assets.order';
/** VS Code converts every row on the main thread, so a large project is shown a page at a time. */
const PAGE_SIZE = 500;

const ORDER_CHOICES: (vscode.QuickPickItem & { order: AssetOrder })[] = [
  { order: 'psnr', label: 'PSNR', description: 'worst first' },
  { order: 'state', label: 'State', description: 'those that need attention first' },
  { order: 'size', label: 'Cooked Size', description: 'largest first' },
  { order: 'path', label: 'Path' },
];

class AssetItem extends vscode.TreeItem {
  constructor(readonly asset: CookState) {
    const uri = vscode.Uri.file(pathOf(asset));
    super(uri);
    const { state, source, output, role, worstBlock } = asset;
    const { icon, color } = STATE_LOOKS[state];
    const folder = dirname(vscode.workspace.asRelativePath(uri));
    const isFault = state === 'failed' || state === 'blocked';
    const facts = [
      // The side bar is narrow, so the sizes are left to the hover.
      ...(state === 'fresh' ? figuresOf(asset, 'brief') : [isFault ? asset.reason : stateText(asset)]),
      ...(folder === '.' ? [] : [folder]),
    ];
    const hasDamage = worstBlock && source !== undefined && (state === 'fresh' || state === 'stale');
    this.id = JSON.stringify([source, output]);
    this.description = facts.join(' · ');
    this.iconPath = new vscode.ThemeIcon(icon, color === undefined ? undefined : new vscode.ThemeColor(color));
    this.contextValue = [
      'asset',
      source !== undefined && 'cookable',
      source !== undefined && state !== 'uncooked' && 'cooked',
      hasDamage && 'compressed',
      role !== undefined && source !== undefined && 'texture',
      state === 'orphan' && 'orphan',
    ]
      .filter(Boolean)
      .join(' ');
    this.command = {
      title: 'Open',
      command: looksLikeAsset(uri.path) ? 'helio.openAsset' : 'vscode.open',
      arguments: [uri],
    };
    this.accessibilityInformation = { label: [basename(uri.path), stateText(asset), ...figuresOf(asset)].join(', ') };
  }
}

function moreItem(hiddenCount: number): vscode.TreeItem {
  return {
    label: `Show ${formatCount(Math.min(hiddenCount, PAGE_SIZE))} more`,
    description: `${formatCount(hiddenCount)} not shown`,
    iconPath: new vscode.ThemeIcon('ellipsis'),
    command: { title: 'Show More', command: 'helio.assets.showMore' },
  };
}

function assetsOf(item: unknown, selection?: unknown): CookState[] {
  const items: unknown[] = Array.isArray(selection) ? selection : [item];
  return items.flatMap((candidate) => (candidate instanceof AssetItem ? candidate.asset : []));
}

async function deleteOrphans({ jobs, importers, changes }: Cooking, assets: CookState[]): Promise<void> {
  const outputs = assets.filter(({ state }) => state === 'orphan').map(pathOf);
  if (outputs.length === 0) return;
  const what = outputs.length === 1 ? basename(outputs[0]) : countOf(outputs.length, 'orphaned output');
  const detail = 'Each output’s .meta goes with it. Without its source, an output cannot be cooked again.';
  if (!(await confirm(`Delete ${what}?`, detail, 'Delete'))) return;
  await jobs
    .run('cook', 'deleteOrphans', { outputs, importerModules: importers.modules })
    .finally(() => changes.announce());
}

/** The workspace is scanned only while the view is in sight. */
export function registerAssetsView(cooking: Cooking): void {
  const { extension, jobs, log, importers, changes, problems } = cooking;
  const changed = new vscode.EventEmitter<void>();
  let limit = PAGE_SIZE;
  let rows: Promise<vscode.TreeItem[]> | undefined;
  let isOutdated = false;

  const currentOrder = (): AssetOrder => extension.workspaceState.get<AssetOrder>(ORDER_KEY, 'psnr');
  const scan = async (): Promise<vscode.TreeItem[]> => {
    const request = {
      paths: diskFolderPaths(),
      order: currentOrder(),
      limit,
      failures: problems.failures,
      importerModules: importers.modules,
    };
    const { assets, total, tally } = await jobs.run('cook', 'list', request);
    view.message = tally;
    return [
      ...assets.map((asset) => new AssetItem(asset)),
      ...(total > assets.length ? [moreItem(total - assets.length)] : []),
    ];
  };
  // The old rows stay until the new ones are there.
  const rescans = new ChangeQueue(
    async () => {
      rows = Promise.resolve(await scan());
      changed.fire();
    },
    (error) => log.error('The Assets view:', error),
  );
  const refresh = (): void => {
    isOutdated = !view.visible;
    if (view.visible) rescans.add();
  };

  const view: vscode.TreeView<vscode.TreeItem> = vscode.window.createTreeView<vscode.TreeItem>(VIEW, {
    canSelectMany: true,
    treeDataProvider: {
      onDidChangeTreeData: changed.event,
      getChildren: (parent) => (parent ? [] : (rows ??= scan())),
      getTreeItem: (item) => item,
      async resolveTreeItem(item, element, token) {
        if (element instanceof AssetItem && element.resourceUri) {
          const uri = element.resourceUri;
          item.tooltip =
            looksLikeAsset(uri.path) && element.asset.state !== 'failed'
              ? await assetHover(cooking, uri, token).catch(() => undefined)
              : stateText(element.asset);
        }
        return item;
      },
    },
  });
  extension.subscriptions.push(
    view,
    changed,
    rescans,
    changes.onDidChange(refresh),
    view.onDidChangeVisibility(() => isOutdated && rows && refresh()),
  );

  registerCommand(cooking, 'helio.assets.refresh', refresh);
  registerCommand(cooking, 'helio.assets.showMore', () => {
    limit += PAGE_SIZE;
    refresh();
  });
  registerCommand(cooking, 'helio.assets.sort', async () => {
    const current = ORDER_CHOICES.find(({ order }) => order === currentOrder());
    const choice = await askToPick(ORDER_CHOICES, {
      placeHolder: `Sort assets by (now: ${current?.label})`,
    });
    if (!choice) return;
    await extension.workspaceState.update(ORDER_KEY, choice.order);
    refresh();
  });
  registerCommand(cooking, 'helio.assets.showWorstBlock', (item: unknown) => {
    const { output, worstBlock } = assetsOf(item).at(0) ?? {};
    if (output === undefined || !worstBlock) throw new AssetError('Choose a compressed texture in the Assets view.');
    return vscode.commands.executeCommand('helio.compareWithSource', vscode.Uri.file(output), {
      mip: 0,
      ...worstBlock,
    });
  });
  registerCommand(cooking, SET_ROLE, (item: unknown, named?: unknown) => {
    const { source, part, role } = assetsOf(item).at(0) ?? {};
    return setRole(cooking, source === undefined ? toPath(targetUri(item)) : inputOf({ source, part }), named, role);
  });
  registerCommand(cooking, 'helio.assets.deleteOrphan', (item: unknown, selection?: unknown) =>
    deleteOrphans(cooking, assetsOf(item, selection)),
  );
}
