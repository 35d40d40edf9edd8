// Joins the file, the user's options and the stage.
import type { RefObject } from 'preact';
import { useCallback, useEffect, useLayoutEffect, useReducer, useState } from 'preact/hooks';
import { toDiagnostic } from '../../src/asset/diagnostics';
import type { Report } from '../../src/asset/report';
import type { Against, Comparison, TextureRequest } from '../../src/viewers/texture/messages';
import { callShell, useShellEvent } from '../shell/host';
import { loadState, saveState } from '../shell/savedState';
import { type AssetState, useAsset, useHighlight } from '../shell/useAsset';
import { type Controls, focusOn, revealPick } from './actions';
import { call } from './calls';
import { attachGestures } from './gestures';
import type { Camera } from './layout';
import { DEFAULT_OPTIONS, type Options, type SetOptions } from './options';
import { Stage } from './stage';

type CanvasRef = RefObject<HTMLCanvasElement | null>;

interface Session {
  options: Options;
  stage?: Stage;
  report?: Report;
  /** The user asked for the comparison, so its failure is worth a message. */
  wasAsked?: boolean;
  /** Why a tile of the latest scene did not arrive. */
  tileFault?: string;
}

export interface ViewerState {
  asset: AssetState;
  hasWebgl: boolean;
  /** Of the version that is drawn, which the asset's own report may lag behind or run ahead of. */
  report?: Report;
  /** Absent until there is a scene. */
  controls?: Controls;
  /** Why the view lacks something that the user asked for. */
  problem?: string;
}

function choose(session: Session, changes: Partial<Options>): void {
  session.options = { ...session.options, ...changes };
  saveState('options', session.options);
  session.stage?.setOptions(session.options);
}

async function againstOf(comparison: Comparison): Promise<Against> {
  return comparison.kind === 'file' ? { kind: 'file', path: await call('pathOfUri', comparison.uri) } : comparison;
}

/** Carries out what a command or the inspector asks of the picture. `stage` is given once it has one. */
function useOutsideRequests(session: Session, stage: Stage | undefined, set: SetOptions): void {
  const [request, setRequest] = useState<TextureRequest>();
  const takeRequest = useCallback(async () => {
    const taken = (await callShell('takeRequest', undefined)) as TextureRequest | null;
    if (taken?.view) {
      // At once, so that the first picture has it.
      const { options, camera } = taken.view as { options: Options; camera: Camera | null };
      if (session.stage) session.stage.camera = camera;
      choose(session, options);
      if (options.fileLayer !== undefined || session.stage?.view) set({ fileLayer: options.fileLayer });
    } else if (taken) {
      setRequest(taken);
    }
  }, [session, set]);
  useLayoutEffect(() => void takeRequest(), [takeRequest]);
  useShellEvent('requestWaiting', () => void takeRequest());
  useEffect(() => {
    if (!stage || !request?.comparison) return;
    const mode = stage.view?.options.mode ?? 'off';
    set({ comparison: request.comparison, mode: mode === 'off' || mode === 'flip' ? 'split' : mode });
    if (request.focus) focusOn({ stage, set }, request.focus);
  }, [request, stage, set]);

  const region = useHighlight();
  useEffect(() => {
    const surface = region?.kind === 'surface' ? region : undefined;
    stage?.setHighlight(surface);
    if (!stage || !surface) return;
    const { face, mip } = surface;
    set({ face, mip, ...(mip !== stage.view?.options.mip && { pick: null }) });
    if (surface.rect) stage.reveal(surface.rect);
  }, [region, stage, set]);
}

export function useViewer(canvas: CanvasRef, overlay: CanvasRef): ViewerState {
  const [, render] = useReducer<number, void>((count) => count + 1, 0);
  const [session] = useState((): Session => ({ options: { ...DEFAULT_OPTIONS, ...loadState<Options>('options') } }));

  const asset = useAsset({
    kinds: ['texture'],
    async fetch() {
      const { stage, options } = session;
      const { fileLayer } = options;
      // The first picture does not wait for a reference to be decoded.
      if (stage?.view) return call('scene', { against: await againstOf(options.comparison), fileLayer });
      const against = options.comparison.kind === 'previous' ? options.comparison : undefined;
      return call('scene', { against, fileLayer, sketch: stage?.sketchRequest });
    },
    async show(scene, report) {
      const { stage } = session;
      if (!stage) return;
      if (scene.isCooked && !loadState('options')) choose(session, { comparison: { kind: 'source' }, mode: 'split' });
      const before = stage.view?.scene;
      const isPostponed = session.options.comparison.kind !== 'previous' && scene.dependencies.length === 0;
      if (scene.dependencies.join() !== (before?.dependencies.join() ?? ''))
        void callShell('watchAlso', scene.dependencies);
      Object.assign(session, { report, tileFault: undefined });
      // Later versions are drawn in full before the next is read, or a busy writer would keep the picture coarse.
      await stage.show(scene, before ? 'sharp' : 'coarse');
      if (isPostponed) reload();
    },
  });
  const { reload } = asset;

  const set: SetOptions = useCallback(
    (changes) => {
      choose(session, changes);
      if (changes.comparison) session.wasAsked = true;
      if (changes.comparison ?? 'fileLayer' in changes) reload();
    },
    [session, reload],
  );

  useLayoutEffect(() => {
    if (!canvas.current || !overlay.current) return;
    const onFailure = (error: unknown): void => {
      session.tileFault = `Part of the picture is missing. ${toDiagnostic(error).message}`;
      render();
    };
    const stage = new Stage(canvas.current, overlay.current, session.options, { onChange: render, onFailure });
    session.stage = stage;
    attachGestures(canvas.current, stage, {
      onPick(texel) {
        set(texel ? { face: texel.face, pick: { x: texel.x, y: texel.y } } : { pick: null });
        revealPick(stage.view, session.report, true);
      },
      onActivate: () => revealPick(stage.view, session.report),
    });
  }, [canvas, overlay, session, set]);

  const { stage, tileFault, wasAsked } = session;
  const view = stage?.view;
  useOutsideRequests(session, view && stage, set);
  return {
    asset,
    report: session.report,
    hasWebgl: stage?.hasWebgl ?? true,
    controls: stage && view && { stage, view, set, report: session.report },
    problem: tileFault ?? (wasAsked || session.options.comparison.kind === 'file' ? view?.scene.problem : undefined),
  };
}
