import type { ComponentChildren, VNode } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import type { Diagnostic } from '../../src/asset/diagnostics';
import { ToolButton } from './controls';
import { settings } from './host';
import { type KeyBinding, KeyList, useKeys } from './keys';
import { Banner, FactsCard, FailureCard, NoWebglCard } from './messages';
import { useFailedAction } from './faults';
import { useSavedState } from './savedState';
import { Toolbar, type ToolGroups } from './Toolbar';
import type { AssetState } from './useAsset';
import { useNotice } from './useNotice';

interface ViewerProps {
  asset: Omit<AssetState, 'reload'>;
  /** False shows the host's thumbnail in place of the picture. */
  hasWebgl?: boolean;
  toolbar: ToolGroups;
  keys: readonly KeyBinding[];
  panel?: ComponentChildren;
  /** The tool whose settings the panel holds. Choosing another opens the panel. */
  panelTool?: string;
  /** The part of the panel that lies over the picture while the panel is closed. */
  withoutPanel?: ComponentChildren;
  /** The line under the picture, for what is under the cursor. */
  readout?: ComponentChildren;
  /** Replaces the report's diagnostics in the banner. */
  diagnostics?: readonly Diagnostic[];
  /** A passing message, from `useNotice`. */
  notice?: string;
  /** The picture. It is always mounted, and fills a positioned box. */
  children: ComponentChildren;
}

const WIDE_EDITOR = matchMedia('(width >= 860px)');

/** Whether the side panel is open. It gives way when the editor becomes narrow, until the user opens it there. */
function usePanel(): [isOpen: boolean, keep: (isOpen: boolean) => void] {
  const [chosen, keep] = useSavedState<boolean | null>('panel', null);
  const [isWide, setWide] = useState(WIDE_EDITOR.matches);
  useLayoutEffect(() => {
    const follow = (): void => {
      setWide(WIDE_EDITOR.matches);
      if (!WIDE_EDITOR.matches && chosen) keep(null);
    };
    WIDE_EDITOR.addEventListener('change', follow);
    return () => WIDE_EDITOR.removeEventListener('change', follow);
  }, [chosen, keep]);
  return [chosen ?? isWide, keep];
}

function cover({ asset, hasWebgl = true }: ViewerProps): VNode | undefined {
  const { report, failure, hasPicture } = asset;
  if (hasPicture) return hasWebgl || !report ? undefined : <NoWebglCard report={report} />;
  if (failure) return <FailureCard failure={failure} />;
  return report ? <FactsCard report={report} /> : undefined;
}

/** The frame that all viewers share: toolbar, picture, side panel, readout, keys and messages. */
export function Viewer(props: ViewerProps): VNode {
  const { asset, toolbar, panel, withoutPanel, readout, children } = props;
  const [showsPanel, setShowsPanel] = usePanel();
  useLayoutEffect(() => void (props.panelTool && setShowsPanel(true)), [props.panelTool, setShowsPanel]);
  const [showsKeys, setShowsKeys] = useState(false);
  const keys: KeyBinding[] = [
    ...props.keys,
    ...(panel ? [{ keys: ['\\'], label: 'Side panel', run: () => setShowsPanel(!showsPanel) }] : []),
    { keys: ['?'], label: 'This list', run: () => setShowsKeys(!showsKeys) },
  ];
  const [whyNot, attempt] = useNotice();
  const closing = showsKeys ? [{ keys: ['Escape'], label: 'Close the list', run: () => setShowsKeys(false) }] : [];
  useKeys([...closing, ...keys], (reason) => attempt(() => Promise.resolve(reason)));

  const notice = whyNot ?? props.notice;
  const card = cover(props);
  const isLoading = !asset.report && !asset.failure;
  const ofFile = asset.failure ? [asset.failure] : (props.diagnostics ?? asset.report?.diagnostics ?? []);
  const diagnostics = [...useFailedAction(asset.report), ...ofFile];
  return (
    <>
      <div class="viewer" inert={card !== undefined}>
        <Toolbar groups={toolbar}>
          {panel && (
            <ToolButton
              label="Side panel"
              icon="layout-sidebar-right"
              shortcut="\"
              pressed={showsPanel}
              onClick={() => setShowsPanel(!showsPanel)}
            />
          )}
          <ToolButton
            label="Keys"
            icon="record-keys"
            shortcut="?"
            pressed={showsKeys}
            onClick={() => setShowsKeys(!showsKeys)}
          />
        </Toolbar>
        <main class="stage">
          {children}
          {!showsPanel && withoutPanel}
          {(isLoading || asset.progress !== undefined) && <progress aria-label="Loading" value={asset.progress} />}
          {isLoading && !asset.hasPicture && <p class="loading muted">Reading {settings.fileName}…</p>}
          {!card && (
            <Banner
              diagnostics={diagnostics.filter(({ severity }) => severity !== 'info')}
              isStale={asset.failure !== undefined}
            />
          )}
          {notice && (
            <p class="flyout passing" role="status">
              {notice}
            </p>
          )}
          {showsKeys && <KeyList bindings={keys} />}
        </main>
        {panel && showsPanel && (
          <aside class="panel" onPointerDown={() => setShowsPanel(true)} onFocusIn={() => setShowsPanel(true)}>
            {panel}
          </aside>
        )}
        {readout !== undefined && <footer class="readout">{readout}</footer>}
      </div>
      {card && <div class="cover">{card}</div>}
    </>
  );
}
