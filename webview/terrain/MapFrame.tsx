// What the viewer and the editor have in common: the picture, its toolbar and keys, the legends and the readout.
import './terrain.css';
import type { ComponentChildren, HTMLAttributes, VNode } from 'preact';
import { useLayoutEffect, useMemo, useState } from 'preact/hooks';
import type { Diagnostic } from '../../src/asset/diagnostics';
import type { Rect } from '../../src/asset/links';
import { Icon } from '../shell/controls';
import { callShell } from '../shell/host';
import type { KeyBinding } from '../shell/keys';
import type { ToolGroups } from '../shell/Toolbar';
import { Viewer } from '../shell/Viewer';
import { heatmapOf } from './heatmaps';
import type { Options } from './options';
import { Legend } from './panels/Legend';
import { Readout } from './readout';
import { passabilityLegend } from './tints';
import { toolGroups, toolKeys, type Tools } from './tools';
import type { MapState } from './useMap';
import { useTopView } from './useTopView';

const GRID_LEGEND = { title: 'Tile grid', note: 'A heavier line every 8 tiles' };

interface MapFrameProps {
  state: MapState;
  options: Options;
  onChange: (changes: Partial<Options>) => void;
  selected: readonly number[];
  highlight?: Rect;
  /** Changes when the land was edited in place. */
  revision?: number;
  /** They come before the frame's own. */
  keys: KeyBinding[];
  /** They come after the frame's own. */
  tools: ToolGroups;
  panel: ComponentChildren;
  panelTool?: string;
  notice?: string;
  withoutPanel?: ComponentChildren;
  canvas: HTMLAttributes<HTMLCanvasElement>;
  /** Over the picture. */
  children?: ComponentChildren;
}

function diagnosticsOf({ asset: { report }, map }: MapState): Diagnostic[] {
  const ofMap = map?.diagnostics ?? [];
  // The map's own list of what the game data lacks replaces an opened terrain's, of which it is a superset.
  const hasOwnList = report?.description?.kind === 'terrain' && ofMap.some(({ needsGameData }) => needsGameData);
  const own = report?.diagnostics.filter(({ needsGameData }) => !(needsGameData && hasOwnList)) ?? [];
  return [...new Map([...ofMap, ...own].map((diagnostic) => [diagnostic.message, diagnostic])).values()];
}

export function MapFrame(props: MapFrameProps): VNode {
  const { state, onChange, selected, highlight, revision } = props;
  const { asset, map, canvasRef, stageRef, sceneRef, setFloor } = state;
  const { land, content } = map ?? {};
  const [isTopView, toggleTopView] = useTopView(stageRef);
  const [listsMissing, setListsMissing] = useState(false);
  const layer = props.options.layer < (land?.ground.layers.length ?? 0) ? props.options.layer : 0;
  const { view, showsPassability, showsGrid, showsObjects } = props.options;
  const changesOfLand = view === 'ground' ? '' : `${revision} ${land?.hasDetail}`;
  // eslint-disable-next-line react-hooks/exhaustive-deps -- The land changes in place.
  const heatmap = useMemo(() => land && heatmapOf(view, land.ground, layer), [land, view, layer, changesOfLand]);
  useLayoutEffect(() => state.draw({ heatmap, highlight, showsPassability, showsGrid, showsObjects, selected }));

  const tools: Tools = {
    map,
    options: { ...props.options, layer },
    change: onChange,
    setFloor,
    frame: () => sceneRef.current?.frame(selected),
    isTopView,
    toggleTopView: () => toggleTopView(selected.length === 0),
  };
  const legends = [
    heatmap?.legend,
    land && showsPassability && passabilityLegend(land, content),
    showsGrid && GRID_LEGEND,
  ];
  // Most maps are opened without the game, so what only the game has is no cause for alarm.
  const { true: missing = [], false: faults = [] } = Object.groupBy(
    diagnosticsOf(state),
    (one) => `${!!one.needsGameData}`,
  );
  return (
    <Viewer
      asset={asset}
      hasWebgl={state.hasWebgl}
      toolbar={[...toolGroups(tools), ...props.tools]}
      keys={[...props.keys, ...toolKeys(tools)]}
      notice={props.notice}
      panel={props.panel}
      panelTool={props.panelTool}
      withoutPanel={props.withoutPanel}
      diagnostics={listsMissing ? [...faults, ...missing] : faults}
      readout={<Readout map={map} scene={sceneRef.current} />}
    >
      <canvas ref={canvasRef} tabIndex={0} aria-label="Terrain" {...props.canvas} />
      {missing.length > 0 && !listsMissing && (
        <p class="missing muted">
          <Icon name="info" />
          <span class="grow">Stand-ins are drawn for the game’s missing files.</span>
          <button class="link" onClick={() => setListsMissing(true)}>
            Details
          </button>
          <button class="link" onClick={() => void callShell('runAction', 'chooseGameFolder')}>
            Choose Game Folder…
          </button>
        </p>
      )}
      {legends.some(Boolean) && (
        <div class="legends flyout">{legends.map((legend) => legend && <Legend key={legend.title} {...legend} />)}</div>
      )}
      {props.children}
    </Viewer>
  );
}
