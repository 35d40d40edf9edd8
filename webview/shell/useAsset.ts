import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { type Diagnostic, toDiagnostic } from '../../src/asset/diagnostics';
import type { DecodeProgress } from '../../src/asset/format';
import type { AssetKind } from '../../src/asset/description';
import type { Region } from '../../src/asset/links';
import type { Report } from '../../src/asset/report';
import { callShell, useShellEvent } from './host';
import { markPicture, setPageState } from './pageState';
import { useLoading } from './useLoading';

export interface AssetLoader<Data> {
  kinds: readonly AssetKind[];
  /** Gets the viewer's data. Until there is a picture it is called while the file is being opened, and may go unused. */
  fetch(): Promise<Data>;
  /** Resolves once the data is drawn. What either of them throws is shown as the error. */
  show?(data: Data, report: Report): Promise<void>;
  /** Gets the stand-in for a file that is slow to decode, on the first load only. Resolves once it is drawn. */
  showPreview?(preview: NonNullable<DecodeProgress['preview']>): void | Promise<void>;
}

export interface AssetState {
  /** Of the latest load. */
  report?: Report;
  /** Something has been drawn. It stays on screen while later versions load or fail. */
  hasPicture: boolean;
  /** Why the latest load gave no picture. */
  failure?: Diagnostic;
  /** From 0 to 1 while a slow load runs. */
  progress?: number;
  /** Loads again, as after a lost GL context. */
  reload(): void;
}

/** Loads the file, and again whenever it changes. */
export function useAsset<Data>(loader: AssetLoader<Data>): AssetState {
  const [state, setState] = useState<Omit<AssetState, 'reload'>>({ hasPicture: false });
  const latest = useRef(loader);
  latest.current = loader;
  const hasPicture = useRef(false);

  const reload = useLoading(async () => {
    const onProgress = ({ fraction, preview }: DecodeProgress): void => {
      const isShown = preview !== undefined && !hasPicture.current && latest.current.showPreview !== undefined;
      if (isShown) void Promise.resolve(latest.current.showPreview?.(preview)).then(markPicture);
      setState((before) => ({ ...before, progress: fraction, hasPicture: before.hasPicture || isShown }));
    };
    let report: Report | undefined;
    let failure: Diagnostic | undefined;
    try {
      const opening = callShell('open', undefined, { report: onProgress });
      // It waits for the page's other layout effects, which make the GL context.
      const early = hasPicture.current ? undefined : Promise.resolve().then(() => latest.current.fetch());
      early?.catch(() => undefined);
      report = await opening;
      if (!report.description) {
        failure = report.diagnostics[0];
      } else if (latest.current.kinds.includes(report.description.kind)) {
        const data = await (early ?? latest.current.fetch());
        await latest.current.show?.(data, report);
        hasPicture.current = true;
      }
    } catch (error) {
      failure = toDiagnostic(error);
    }
    setState({ report, failure, hasPicture: hasPicture.current });
  });

  useLayoutEffect(() => {
    if (state.failure && !(state.failure.unfinished && state.hasPicture)) setPageState('error');
    else if (state.report) setPageState('ready');
  }, [state.failure, state.report, state.hasPicture]);
  return { ...state, reload };
}

/** The part of the picture that the inspector's selection stands for. */
export function useHighlight(): Region | null {
  const [region, setRegion] = useState<Region | null>(null);
  useShellEvent('highlight', setRegion);
  useEffect(() => void callShell('waitingHighlight', undefined).then(setRegion), []);
  return region;
}
