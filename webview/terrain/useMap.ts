import type { RefObject } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Floor } from '../../src/homm5/terrain/terrain';
import { type StageHandle, useStage } from '../scene/stage';
import { loadState, saveState } from '../shell/savedState';
import { type AssetState, useAsset } from '../shell/useAsset';
import { type LoadedMap, MapLoader } from './mapLoader';
import { type Display, MapScene } from './scene/mapScene';

export const HOME_DIRECTION = { azimuth: 0, elevation: 46 };

export interface MapState extends StageHandle {
  asset: AssetState;
  map?: LoadedMap;
  loader: MapLoader;
  sceneRef: RefObject<MapScene | undefined>;
  setFloor: (floor: Floor) => void;
  /** Call after each render, with what is to be shown of `map`. */
  draw: (display: Display) => void;
}

/** @param beforeFetch Runs before each load asks for its floor. */
export function useMap(beforeFetch?: () => Promise<void>): MapState {
  const [map, setMap] = useState<LoadedMap>();
  const sceneRef = useRef<MapScene | undefined>(undefined);
  const waiting = useRef<(() => void)[]>([]).current;
  const [loader] = useState(
    () =>
      new MapLoader(
        (loaded) =>
          new Promise((resolve) => {
            waiting.push(resolve);
            setMap(loaded);
          }),
        () => sceneRef.current?.textureSupport,
      ),
  );
  const asset = useAsset({
    kinds: ['terrain', 'map'],
    async fetch() {
      await beforeFetch?.();
      return loader.fetchGround(loadState<Floor>('floor'));
    },
    show: (reply) => loader.load(reply),
  });
  const stage = useStage({ motion: 'ground', home: HOME_DIRECTION });
  const { stageRef } = stage;
  useLayoutEffect(() => {
    sceneRef.current = stageRef.current ? new MapScene(stageRef.current) : undefined;
  }, [stageRef]);
  return {
    ...stage,
    asset,
    map,
    loader,
    sceneRef,
    setFloor(floor) {
      saveState('floor', floor);
      asset.reload();
    },
    draw(display) {
      if (!map) return;
      const served = waiting.splice(0);
      void Promise.resolve(sceneRef.current?.update(map, display)).finally(() => {
        if (served.length > 0) document.body.ariaBusy = String(map.isBusy);
        for (const resolve of served) resolve();
      });
    },
  };
}
