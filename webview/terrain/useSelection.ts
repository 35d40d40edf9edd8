import { useLayoutEffect, useRef } from 'preact/hooks';
import type { MapContent, PlacedObject } from '../../src/homm5/viewer/messages';
import { callShell } from '../shell/host';
import { useSavedState } from '../shell/savedState';
import type { MapState } from './useMap';

interface Selected {
  index: number;
  object: PlacedObject;
}

/** An edit of the descriptor may have renumbered the object, or else moved or renamed it. */
function findAgain({ index, object }: Selected, { objects }: MapContent): number | undefined {
  const isAlike = (other?: PlacedObject): boolean => other?.type === object.type && other.name === object.name;
  const isInPlace = (other?: PlacedObject): boolean =>
    other?.floor === object.floor && other.position.join() === object.position.join();
  const sameIndex = objects.at(index);
  if (sameIndex && isAlike(sameIndex) && isInPlace(sameIndex)) return index;
  const renumbered = objects.findIndex((other) => isAlike(other) && isInPlace(other));
  if (renumbered >= 0) return renumbered;
  return sameIndex && (isAlike(sameIndex) || isInPlace(sameIndex)) ? index : undefined;
}

export interface Selection {
  selected?: number;
  select: (index: number | undefined) => void;
  /** Call after the scene has been given the map, as an object of the other floor is framed once that floor is there. */
  frameIfAsked: () => void;
}

export function useSelection({ map, sceneRef, setFloor }: MapState, followsXml: boolean): Selection {
  const [saved, setSaved] = useSavedState<Selected | null>('selected', null);
  const wantsFraming = useRef(false);
  const wantsXml = useRef(false);
  const content = map?.content;
  const selected = saved && content ? findAgain(saved, content) : undefined;
  const object = selected === undefined ? undefined : content?.objects[selected];
  useLayoutEffect(() => {
    if (object && selected !== undefined && object !== saved?.object) setSaved({ index: selected, object });
  }, [object, selected, saved, setSaved]);
  const [file, line] = [content?.descriptorPath, object?.line];
  // Only a new choice moves the text: a save of the descriptor must not take the cursor from whoever is typing there.
  useLayoutEffect(() => {
    if (followsXml && wantsXml.current && line) void callShell('goTo', { file, line, preserveFocus: true });
    wantsXml.current = !followsXml;
  });
  return {
    selected,
    select(index) {
      if (index === undefined || !content) return setSaved(null);
      const chosen = content.objects[index]!;
      wantsFraming.current = wantsXml.current = true;
      setSaved({ index, object: chosen });
      if (chosen.floor !== map.land.ground.floor) setFloor(chosen.floor);
    },
    frameIfAsked() {
      if (!wantsFraming.current || selected === undefined || object?.floor !== map?.land.ground.floor) return;
      wantsFraming.current = false;
      sceneRef.current?.frame([selected]);
    },
  };
}
