import { useEffect, useMemo, useRef, useState } from 'preact/hooks';
import type { Spot } from '../../src/homm5/ground/shape';
import type { PaletteObject } from '../../src/homm5/mapEditor/messages';
import type { PlacedObject } from '../../src/homm5/viewer/messages';
import type { MapLoader } from '../terrain/mapLoader';
import { placementOf, snapped, type Workplace } from './gestures';
import { callEditor } from './link';
import { turned } from './useObjects';

/** The object that follows the cursor, to show what a click would place. */
export interface Ghost {
  follow: (spot: Spot | undefined, isFree: boolean) => void;
  turn: (quarters: number) => void;
  put: (spot: Spot, isFree: boolean) => void;
}

export function useGhost(place: Workplace | undefined, loader: MapLoader, chosen: PaletteObject | undefined): Ghost {
  const [putCount, setPutCount] = useState(0);
  const ghost = useRef<{ isRead?: boolean; shared: number; type: string; rotation: number; at?: [number, number] }>({
    shared: -1,
    type: '',
    rotation: 0,
  }).current;
  const { scene, content, land } = place ?? {};

  const objectOf = (): PlacedObject | undefined => {
    const { shared, type, rotation, at } = ghost;
    if (!at || !land) return undefined;
    return { type, name: '', position: [...at, 0], rotation, scale: 1, floor: land.ground.floor, shared, line: 0 };
  };
  const show = useRef<() => void>(() => undefined);
  show.current = () => scene?.setGhost(ghost.isRead ? objectOf() : undefined);

  // A group gives another of its members after each click.
  const draws = chosen && chosen.hrefs.length > 1 ? putCount : 0;
  // eslint-disable-next-line react-hooks/exhaustive-deps -- `draws` is what asks for another.
  const href = useMemo(() => chosen?.hrefs[Math.floor(Math.random() * chosen.hrefs.length)], [chosen, draws]);
  useEffect(() => {
    if (!href || !content) return undefined;
    const stop = new AbortController();
    void callEditor('shared', href, { signal: stop.signal }).then(([index, shared]) => {
      content.shared[index] = shared;
      Object.assign(ghost, { isRead: true, shared: index, type: shared.type ?? href.slice(href.lastIndexOf('/')) });
      show.current();
      return loader.addModels([index]);
    });
    return () => {
      stop.abort();
      ghost.isRead = false;
      show.current();
    };
  }, [href, content, ghost, loader]);

  const follow: Ghost['follow'] = (spot, isFree) => {
    ghost.at = spot && [snapped(spot.x - 0.5, isFree), snapped(spot.y - 0.5, isFree)];
    show.current();
  };
  return {
    follow,
    turn(quarters) {
      ghost.rotation = turned(ghost.rotation, quarters);
      show.current();
    },
    put(spot, isFree) {
      follow(spot, isFree);
      // The click counts even if the ghost's document is still being read.
      const object = objectOf();
      if (!object || !href) return;
      void place?.link.perform({ kind: 'place', href, at: placementOf(object) });
      setPutCount(putCount + 1);
    },
  };
}
