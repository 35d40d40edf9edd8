import './texture.css';
import type { VNode } from 'preact';
import { useRef } from 'preact/hooks';
import type { Diagnostic } from '../../src/asset/diagnostics';
import { settings } from '../shell/host';
import { startPage } from '../shell/start';
import { useNotice } from '../shell/useNotice';
import { Viewer } from '../shell/Viewer';
import { actionsOf } from './actions';
import { Badges } from './Badges';
import { keysOf } from './keys';
import { Panel } from './Panel';
import { Readout } from './Readout';
import { Toolbar } from './Toolbar';
import { useAnswer } from './useAnswer';
import { useViewer } from './useViewer';

function Page(): VNode {
  const canvas = useRef<HTMLCanvasElement>(null);
  const overlay = useRef<HTMLCanvasElement>(null);
  const { asset, report, hasWebgl, controls, problem } = useViewer(canvas, overlay);
  const [notice, attempt] = useNotice();
  const view = controls?.view;
  const damage = useAnswer(
    'damage',
    view && view.options.mode !== 'off' ? { version: view.scene.version, face: view.options.face } : undefined,
    controls?.stage.settledVersion === view?.scene.version,
  );

  // A file in mid-write is no fault: a badge tells how far it is, in place of the banner.
  const waitingFor = asset.hasPicture && asset.failure?.unfinished ? asset.failure : undefined;
  const diagnostics: Diagnostic[] = [
    ...(problem === undefined ? [] : [{ severity: 'warning', message: problem } as const]),
    ...(report?.diagnostics.filter(({ unfinished }) => !unfinished) ?? []),
  ];

  const actions = controls && actionsOf(controls, attempt);
  const tools = controls && actions && { controls, actions };
  return (
    <Viewer
      asset={waitingFor ? { ...asset, report, failure: undefined } : asset}
      hasWebgl={hasWebgl}
      diagnostics={diagnostics}
      toolbar={tools && <Toolbar {...tools} />}
      keys={tools ? keysOf(tools.controls, tools.actions) : []}
      panel={tools ? <Panel {...tools} damage={damage} /> : <></>}
      panelTool={controls?.stage.shownBlock}
      readout={controls ? <Readout controls={controls} /> : null}
    >
      <canvas ref={canvas} class="picture" role="img" aria-label={settings.fileName} tabIndex={0} />
      <canvas ref={overlay} class="overlay" />
      {controls && (
        <Badges
          controls={controls}
          damage={damage?.at(controls.view.options.mip)}
          waitingFor={waitingFor}
          notice={notice}
        />
      )}
    </Viewer>
  );
}

startPage(<Page />);
