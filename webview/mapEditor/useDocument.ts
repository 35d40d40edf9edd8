import { useLayoutEffect, useReducer, useRef, useState } from 'preact/hooks';
import type { MapView } from '../../src/homm5/viewer/messages';
import { callShell, useShellEvent } from '../shell/host';
import { saveState } from '../shell/savedState';
import { useNotice } from '../shell/useNotice';
import { type MapState, useMap } from '../terrain/useMap';
import type { Gesture } from './gestures';
import { DocumentLink, useEditorEvent } from './link';

export interface DocumentState {
  state: MapState;
  link: DocumentLink;
  /** Changes with each edit. */
  revision: number;
  notice?: string;
  /** The gesture under way, which an undo or a new floor calls off. */
  gesture: { current?: Gesture };
  cancelGesture: () => void;
}

export function useDocument(): DocumentState {
  const [revision, noteEdit] = useReducer<number, void>((count) => count + 1, 0);
  const [notice, attempt] = useNotice();
  const gesture = useRef<Gesture | undefined>(undefined);
  const latest = useRef<MapState | undefined>(undefined);
  const [link] = useState(
    () =>
      new DocumentLink(
        () => latest.current!,
        noteEdit,
        (text) => attempt(() => Promise.resolve(text)),
      ),
  );

  /** Helio: Edit Map hands over the viewer's floor and camera. */
  const takeView = async (): Promise<void> => {
    link.forgetSteps();
    const { floor, camera } = ((await callShell('takeRequest', undefined)) ?? {}) as MapView;
    const { stageRef, loader } = latest.current!;
    if (floor) saveState('floor', floor);
    if (!camera || !stageRef.current) return;
    saveState('camera', camera);
    stageRef.current.orbit.isOrthographic = camera.isOrthographic;
    // A floor that is loaded anew would move the camera to its own height.
    if (loader.land?.ground.floor === floor) stageRef.current.orbit.setSubject(loader.land!.bounds, 'z');
  };
  const state = (latest.current = useMap(takeView));
  useShellEvent('requestWaiting', state.asset.reload);

  const cancelGesture = (): void => {
    gesture.current?.cancel();
    gesture.current = undefined;
  };
  useEditorEvent('stepped', (outcome) => {
    cancelGesture();
    link.apply(outcome);
  });
  const { land, content } = state.map ?? {};
  useLayoutEffect(() => cancelGesture, [land, content]);
  useLayoutEffect(() => link.checkInStep());
  return { state, link, revision, notice, gesture, cancelGesture };
}
