import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { PicturePick } from '../../src/asset/links';
import type { Floor } from '../../src/homm5/terrain/terrain';
import { callShell } from '../shell/host';
import { useHighlight } from '../shell/useAsset';
import type { PlaneRegion } from './options';
import type { MapState } from './useMap';

export interface InspectorLink {
  /** What the inspector has selected of the floor on view, until it is dismissed. */
  plane?: PlaneRegion;
  dismiss: () => void;
  reveal: (pick: PicturePick) => void;
}

/** A highlight is of the opened terrain, or of the floor on which the user last picked. */
export function useInspectorLink({ asset, map, setFloor }: MapState): InspectorLink {
  const region = useHighlight();
  const [dismissed, setDismissed] = useState(region);
  const pickedFloor = useRef<Floor | undefined>(undefined);
  const shownFloor = map?.land.ground.floor;
  const ownFloor = asset.report?.description?.data.floor as Floor | undefined;
  const floor = pickedFloor.current === shownFloor ? shownFloor : (ownFloor ?? pickedFloor.current);
  const plane = region?.kind === 'plane' && region !== dismissed ? region : undefined;
  const followed = useRef(plane);
  useLayoutEffect(() => {
    if (plane === followed.current || !floor || !shownFloor) return;
    followed.current = plane;
    if (plane && floor !== shownFloor) setFloor(floor);
  });
  return {
    plane: floor === shownFloor ? plane : undefined,
    dismiss: () => setDismissed(region),
    reveal(pick) {
      pickedFloor.current = shownFloor;
      void callShell('revealPick', { pick, path: map?.source.path });
    },
  };
}
