import './texture.css';
import type { VNode } from 'preact';
import { useRef } from 'preact/hooks';
import type { Diagnostic } from '../../src/asset/diagnostics';
import type { Figures } from '../../src/viewers/texture/messages';
import { settings } from '../shell/host';
import { startPage } from '../shell/start';
import { useAnswer } from '../shell/useAnswer';
import { useNotice } from '../shell/useNotice';
import { Viewer } from '../shell/Viewer';
import { actionsOf, type Controls } from './actions';
import { Badges } from './Badges';
import { call } from './calls';
import { keysOf } from './keys';
import { Panel } from './Panel';
import { Readout } from './Readout';
import { toolGroups } from './tools';
import { useViewer } from './useViewer';

/** The errors of each mip, while a comparison is on view. */
function useDamage(controls?: Controls): Figures[] | null | undefined {
  const { scene, options } = controls?.view ?? {};
  const surface =
    scene && options && options.mode !== 'off' ? { version: scene.version, face: options.face } : undefined;
  const isDue = surface && controls?.stage.settledVersion === surface.version;
  const damage = useAnswer(isDue && ((stop) => call('damage', surface, stop)), [surface?.version, surface?.face]);
  return surface && damage;
}

function Page(): VNode {
  const canvas = useRef<HTMLCanvasElement>(null);
  const overlay = useRef<HTMLCanvasElement>(null);
  const { asset, report, hasWebgl, controls, problem } = useViewer(canvas, overlay);
  const [notice, attempt] = useNotice();
  const damage = useDamage(controls);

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
      notice={notice}
      toolbar={tools ? toolGroups(tools) : []}
      keys={tools ? keysOf(tools.controls, tools.actions) : []}
      panel={tools ? <Panel {...tools} damage={damage} /> : <></>}
      readout={controls ? <Readout controls={controls} /> : null}
    >
      <canvas ref={canvas} class="picture" role="img" aria-label={settings.fileName} tabIndex={0} />
      <canvas ref={overlay} class="overlay" />
      {controls && (
        <Badges controls={controls} damage={damage?.at(controls.view.options.mip)} waitingFor={waitingFor} />
      )}
    </Viewer>
  );
}

startPage(<Page />);
