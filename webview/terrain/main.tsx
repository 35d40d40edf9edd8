import type { VNode } from 'preact';
import { useEffect, useLayoutEffect, useMemo } from 'preact/hooks';
import { formatCount } from '../../src/asset/description';
import { areaAround } from '../../src/homm5/brushes/area';
import type { Spot } from '../../src/homm5/ground/shape';
import type { TerrainHostCalls } from '../../src/homm5/viewer/messages';
import { cameraKeys } from '../scene/cameraKeys';
import { useClick } from '../shell/clicks';
import { ToolButton } from '../shell/controls';
import { Section } from '../shell/panel';
import { callShell, viewerCaller } from '../shell/host';
import type { KeyBinding } from '../shell/keys';
import { loadState, useSavedState } from '../shell/savedState';
import { startPage } from '../shell/start';
import { MapFrame } from './MapFrame';
import { DEFAULT_OPTIONS, type Options, optionsFor, pickAt, tilesOfRegion } from './options';
import { LayerList } from './panels/LayerList';
import { ObjectList } from './panels/ObjectList';
import { SelectionCard } from './panels/SelectionCard';
import { useInspectorLink } from './useInspectorLink';
import { type MapState, useMap } from './useMap';
import { useSelection } from './useSelection';

const callHost = viewerCaller<TerrainHostCalls>();

const REST_MS = 150;
const EDIT_LABEL = 'Edit the map';
const XML_LABEL = 'Keep the selected object’s XML beside the map';

/** The status bar and the commands are about the floor on view. */
function useShownFile({ asset: { report }, map }: MapState): void {
  const source = map?.source;
  const isOwn =
    report?.description?.kind === 'map' ? map?.land.ground.floor === map?.floors[0] : source?.path === report?.path;
  const path = source && !isOwn ? source.path : null;
  useEffect(() => void (source && callShell('showFile', path)), [path, source]);
}

/** Tells the host where the camera rests, so that the editor opens on the same view. Gives a way to tell it at once. */
function useNotedView({ stageRef, map }: MapState): () => Promise<void> {
  const floor = map?.land.ground.floor;
  const note = useMemo(() => () => callHost('noteView', { floor, camera: loadState('camera') }), [floor]);
  useEffect(() => {
    let timer: number | undefined;
    const noteSoon = (): void => {
      clearTimeout(timer);
      timer = window.setTimeout(() => void note(), REST_MS);
    };
    noteSoon();
    return stageRef.current?.on('move', noteSoon);
  }, [stageRef, note]);
  return note;
}

function Page(): VNode {
  const state = useMap();
  const { map, stageRef, sceneRef } = state;
  const { land, content } = map ?? {};
  const [chosen, setChosen] = useSavedState('options', DEFAULT_OPTIONS);
  const [followsXml, setFollowsXml] = useSavedState('followsXml', false);
  const { selected, select, frameIfAsked } = useSelection(state, followsXml);
  useShownFile(state);
  const noteView = useNotedView(state);
  useLayoutEffect(frameIfAsked);

  // The inspector's selection overrides the view until the user changes an option.
  const { plane: shownPlane, ...inspector } = useInspectorLink(state);
  const options = { ...chosen, ...(shownPlane && optionsFor(shownPlane)) };
  const { view, layer } = options;
  const change = (changes: Partial<Options>): void => {
    inspector.dismiss();
    setChosen({ ...options, ...changes });
  };

  const hover = (event?: PointerEvent): void => {
    const spot = sceneRef.current?.point(event);
    sceneRef.current?.setCursor(spot && areaAround(Math.floor(spot.x), Math.floor(spot.y), 1, 'square'));
  };
  const reveal = (at: Spot | undefined): void => land && at && inspector.reveal(pickAt(land.ground, at, options));
  const clicks = useClick((event) => event.detail === 1 && select(sceneRef.current?.objectAt(event)));
  const edit = (): void => void noteView().then(() => callHost('editMap', undefined));
  const whyNot = !content && 'There is no map descriptor beside this terrain.';
  const keys: KeyBinding[] = [
    ...cameraKeys(() => stageRef.current?.orbit),
    ...(content ? [{ keys: ['Click'], label: 'Select an object' }] : []),
    {
      keys: ['Double-click', 'Enter'],
      label: 'Show the vertex in the file',
      run: () => reveal(sceneRef.current?.spot),
    },
    {
      keys: ['Escape'],
      label: 'Clear the selection',
      run: () => (shownPlane ? inspector.dismiss() : select(undefined)),
    },
    { keys: ['X'], label: XML_LABEL, run: () => setFollowsXml(!followsXml), whyNot },
    { keys: ['E'], label: EDIT_LABEL, run: edit, whyNot },
  ];

  const selectionCard = (isFloating: boolean): VNode | undefined =>
    content && selected !== undefined ? (
      <SelectionCard content={content} index={selected} isFloating={isFloating} onClose={() => select(undefined)} />
    ) : undefined;
  const toggleLayer = (index: number): void =>
    change(view === 'layer' && layer === index ? { view: 'ground' } : { view: 'layer', layer: index });
  return (
    <MapFrame
      state={state}
      options={options}
      onChange={change}
      selected={useMemo(() => (selected === undefined ? [] : [selected]), [selected])}
      highlight={useMemo(() => shownPlane && land && tilesOfRegion(shownPlane, land.ground), [shownPlane, land])}
      keys={keys}
      tools={[
        content && {
          name: 'edit',
          tools: <ToolButton label={EDIT_LABEL} icon="edit" text="Edit" shortcut="E" onClick={edit} />,
        },
      ]}
      panel={
        <>
          <div class="sections">
            {land && content && (
              <Section title={`Objects (${formatCount(content.objects.length)})`}>
                <ObjectList content={content} floor={land.ground.floor} selected={selected} onSelect={select} />
              </Section>
            )}
            {land && (land.hasDetail || !map?.isBusy) && (
              <Section title={`Layers (${land.ground.layers.length})`}>
                <LayerList
                  layers={land.ground.layers}
                  textures={land.textures}
                  shown={view === 'layer' ? layer : undefined}
                  onToggle={toggleLayer}
                />
              </Section>
            )}
          </div>
          {selectionCard(false)}
        </>
      }
      withoutPanel={selectionCard(true)}
      canvas={{
        ...clicks,
        onPointerMove: hover,
        onPointerLeave: () => hover(),
        onDblClick: (event) => selected === undefined && reveal(sceneRef.current?.spotAt(event)),
      }}
    />
  );
}

startPage(<Page />);
