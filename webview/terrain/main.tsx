import './terrain.css';
import type { VNode } from 'preact';
import { useLayoutEffect, useMemo, useState } from 'preact/hooks';
import { formatCount } from '../../src/asset/description';
import type { Diagnostic } from '../../src/asset/diagnostics';
import { cameraKeys } from '../scene/cameraKeys';
import { useClick } from '../shell/clicks';
import { FileSection, Section } from '../shell/controls';
import type { KeyBinding } from '../shell/keys';
import { useSavedState } from '../shell/savedState';
import { startPage } from '../shell/start';
import { Viewer } from '../shell/Viewer';
import { DEFAULT_OPTIONS, type Options, optionsFor, tilesOfRegion } from './options';
import { LayerList } from './panels/LayerList';
import { Legend } from './panels/Legend';
import { ObjectList } from './panels/ObjectList';
import { SelectionCard } from './panels/SelectionCard';
import { pickAt, Readout } from './readout';
import type { Spot } from './scene/land';
import { passabilityLegend, tintsOf } from './tints';
import { Toolbar, toolKeys, type Tools } from './toolbar';
import { useInspectorLink } from './useInspectorLink';
import { useMap } from './useMap';
import { useSelection } from './useSelection';
import { useTopView } from './useTopView';
import { heatmapOf } from './heatmaps';

const GRID_LEGEND = { title: 'Tile grid', note: 'A heavier line every 8 tiles' };

/** The map's own list of what the game data lacks replaces the opened file's, of which it is a superset. */
function mergeDiagnostics(
  ofFile: readonly Diagnostic[],
  ofMap: readonly Diagnostic[],
  hasOwnList: boolean,
): Diagnostic[] {
  const own = ofFile.filter(({ needsGameData }) => !(needsGameData && hasOwnList));
  const unique = [...new Map([...ofMap, ...own].map((diagnostic) => [diagnostic.message, diagnostic])).values()];
  return unique.toSorted((a, b) => Number(a.needsGameData ?? false) - Number(b.needsGameData ?? false));
}

function Page(): VNode {
  const state = useMap();
  const { asset, map, canvasRef, stageRef, sceneRef, setFloor } = state;
  const { land, detail, content } = map ?? {};
  const [chosen, setChosen] = useSavedState('options', DEFAULT_OPTIONS);
  const { selected, select, frameIfAsked } = useSelection(state, chosen.followsXml);
  const [isTopView, toggleTopView] = useTopView(stageRef);
  const [spot, setSpot] = useState<Spot>();

  // The inspector's selection overrides the view until the user changes an option.
  const { plane: shownPlane, ...inspector } = useInspectorLink(state);
  const wanted = { ...chosen, ...(shownPlane && optionsFor(shownPlane)) };
  const options = { ...wanted, layer: wanted.layer < (land?.ground.layers.length ?? 0) ? wanted.layer : 0 };
  const { view, layer, showsPassability, showsGrid, showsObjects } = options;

  const change = (changes: Partial<Options>): void => {
    inspector.dismiss();
    setChosen({ ...options, ...changes });
  };

  const object = selected === undefined ? undefined : content?.objects[selected];
  const weights = view === 'layer' ? detail?.weights : undefined;
  const heatmap = useMemo(() => land && heatmapOf(view, land.ground, layer, weights), [land, view, layer, weights]);
  const tints = useMemo(
    () => land && tintsOf(land, showsPassability, content, object),
    [land, showsPassability, content, object],
  );
  const highlight = useMemo(() => shownPlane && land && tilesOfRegion(shownPlane, land.ground), [shownPlane, land]);
  useLayoutEffect(() => {
    state.draw({ heatmap, tints, highlight, showsGrid, showsObjects, selected });
    frameIfAsked();
  });

  const hover = (event?: PointerEvent): void => {
    const under = event && !stageRef.current?.orbit.isDragging ? sceneRef.current?.spotAt(event) : undefined;
    sceneRef.current?.outlineTile(under);
    setSpot(under);
  };
  const reveal = (at: Spot | undefined): void => {
    if (map && at) inspector.reveal(pickAt(map, at, view, layer, showsPassability));
  };
  const clicks = useClick((event) => event.detail === 1 && select(sceneRef.current?.objectAt(event)));
  const frame = (): void =>
    selected === undefined ? stageRef.current?.orbit.frame() : sceneRef.current?.frameObject(selected);
  const tools: Tools = {
    map,
    options,
    change,
    setFloor,
    frame,
    isTopView,
    toggleTopView: () => toggleTopView(selected === undefined),
  };
  const keys: KeyBinding[] = [
    ...cameraKeys(() => stageRef.current?.orbit),
    ...toolKeys(tools),
    ...(content ? [{ keys: ['Click'], label: 'Select an object' }] : []),
    { keys: ['Double-click', 'Enter'], label: 'Show the vertex in the file', run: () => reveal(spot) },
    {
      keys: ['Escape'],
      label: 'Clear the selection',
      run: () => (shownPlane ? inspector.dismiss() : select(undefined)),
    },
  ];

  const selectionCard = (isFloating: boolean): VNode | undefined =>
    content && selected !== undefined ? (
      <SelectionCard content={content} index={selected} isFloating={isFloating} onClose={() => select(undefined)} />
    ) : undefined;
  const sections = (
    <div class="sections">
      {land && content && (
        <Section title={`Objects (${formatCount(content.objects.length)})`}>
          <ObjectList content={content} floor={land.ground.floor} selected={selected} onSelect={select} />
        </Section>
      )}
      {land && (detail ?? !map?.isBusy) && (
        <Section title={`Layers (${land.ground.layers.length})`}>
          <LayerList
            layers={land.ground.layers}
            textures={detail?.textures}
            shown={view === 'layer' ? layer : undefined}
            onToggle={(index) =>
              change(view === 'layer' && layer === index ? { view: 'ground' } : { view: 'layer', layer: index })
            }
          />
        </Section>
      )}
      {asset.report?.description && <FileSection report={asset.report} />}
    </div>
  );
  const legends = [
    heatmap?.legend,
    land && showsPassability && passabilityLegend(land, content),
    showsGrid && GRID_LEGEND,
  ];
  const hasOwnList =
    map?.diagnostics.some(({ needsGameData }) => needsGameData) === true &&
    asset.report?.description?.kind === 'terrain';
  return (
    <Viewer
      asset={asset}
      hasWebgl={state.hasWebgl}
      toolbar={<Toolbar {...tools} />}
      keys={keys}
      panel={
        <>
          {sections}
          {selectionCard(false)}
        </>
      }
      withoutPanel={selectionCard(true)}
      diagnostics={mergeDiagnostics(asset.report?.diagnostics ?? [], map?.diagnostics ?? [], hasOwnList)}
      readout={
        map && spot ? (
          <Readout map={map} spot={spot} />
        ) : (
          <span class="muted">Point at the ground to read its values</span>
        )
      }
    >
      <canvas
        ref={canvasRef}
        tabIndex={0}
        aria-label="Terrain"
        {...clicks}
        onPointerMove={hover}
        onPointerLeave={() => hover()}
        onDblClick={(event) => selected === undefined && reveal(sceneRef.current?.spotAt(event))}
      />
      {legends.some(Boolean) && (
        <div class="legends flyout">{legends.map((legend) => legend && <Legend key={legend.title} {...legend} />)}</div>
      )}
    </Viewer>
  );
}

startPage(<Page />);
