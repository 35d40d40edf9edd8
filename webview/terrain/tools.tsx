import { type Floor, FLOOR_LABELS, FLOORS } from '../../src/homm5/terrain/terrain';
import { layerLook } from '../../src/homm5/ground/look';
import { optionsOf, Select, ToolButton } from '../shell/controls';
import type { KeyBinding } from '../shell/keys';
import type { ToolGroups } from '../shell/Toolbar';
import type { LoadedMap } from './mapLoader';
import type { Options } from './options';
import { type View, VIEWS } from './heatmaps';

export interface Tools {
  map?: LoadedMap;
  options: Options;
  change: (options: Partial<Options>) => void;
  setFloor: (floor: Floor) => void;
  frame: () => void;
  isTopView: boolean;
  toggleTopView: () => void;
}

interface Toggle {
  option: Exclude<keyof Options, 'view' | 'layer'>;
  label: string;
  text: string;
  key: string;
  needsObjects?: boolean;
}

const TOGGLES: Toggle[] = [
  { option: 'showsPassability', label: 'Passability', text: 'Passability', key: 'P' },
  { option: 'showsGrid', label: 'Tile grid', text: 'Grid', key: 'G' },
  { option: 'showsObjects', label: 'Show or hide the objects', text: 'Objects', key: 'H', needsObjects: true },
];

const FRAME_LABEL = 'Frame the selection, or all';
const TOP_VIEW_LABEL = 'Top view, north up';
const VIEW_NAMES = Object.keys(VIEWS) as View[];

const togglesOf = (map?: LoadedMap): Toggle[] => TOGGLES.filter(({ needsObjects }) => !needsObjects || map?.content);

export function toolKeys({ map, options, change, setFloor, frame, toggleTopView }: Tools): KeyBinding[] {
  const layerCount = map?.land.ground.layers.length || 1;
  const stepLayer = (key: string): void => {
    const step = options.view === 'layer' ? (key === ']' ? 1 : layerCount - 1) : 0;
    change({ view: 'layer', layer: (options.layer + step) % layerCount });
  };
  const otherFloor = map?.floors.find((floor) => floor !== map.land.ground.floor);
  return [
    { keys: ['F'], label: FRAME_LABEL, run: frame },
    {
      keys: VIEW_NAMES.map((_, index) => String(index + 1)),
      label: 'View',
      run: (key) => change({ view: VIEW_NAMES[Number(key) - 1] }),
    },
    { keys: ['[', ']'], label: 'Previous, next layer', run: stepLayer },
    ...togglesOf(map).map(({ option, label, key }) => ({
      keys: [key],
      label,
      run: () => change({ [option]: !options[option] }),
    })),
    { keys: ['T'], label: TOP_VIEW_LABEL, run: toggleTopView },
    {
      keys: ['U'],
      label: 'Other floor',
      run: () => otherFloor && setFloor(otherFloor),
      whyNot: !otherFloor && 'The map has one floor.',
    },
  ];
}

export function toolGroups({ map, options, change, setFloor, frame, isTopView, toggleTopView }: Tools): ToolGroups {
  const { layers = [], floor } = map?.land.ground ?? {};
  const labels = { ...VIEWS, ...(floor === 'underground' && { flags: 'Floor and rock' }) };
  const camera = (
    <>
      <ToolButton label={FRAME_LABEL} icon="screen-full" shortcut="F" onClick={frame} />
      <ToolButton label={TOP_VIEW_LABEL} text="Top" shortcut="T" pressed={isTopView} onClick={toggleTopView} />
    </>
  );
  const view = (
    <>
      <Select label="View" value={options.view} options={optionsOf(labels)} onChange={(view) => change({ view })} />
      {options.view === 'layer' && layers.length > 0 && (
        <Select
          label="Layer"
          value={options.layer}
          options={layers.map((layer, value) => ({ value, label: layerLook(layer).name }))}
          onChange={(layer) => change({ layer })}
        />
      )}
    </>
  );
  const toggles = togglesOf(map).map(({ option, label, text, key }) => (
    <ToolButton
      key={option}
      label={label}
      text={text}
      shortcut={key}
      pressed={options[option]}
      onClick={() => change({ [option]: !options[option] })}
    />
  ));
  const floors = FLOORS.map((each) => (
    <ToolButton
      key={each}
      label={FLOOR_LABELS[each]}
      text={FLOOR_LABELS[each]}
      shortcut="U"
      pressed={each === floor}
      onClick={() => setFloor(each)}
    />
  ));
  return [
    { name: 'camera', tools: camera },
    { name: 'view', priority: 2, tools: view },
    { name: 'toggles', priority: 1, tools: toggles },
    map && map.floors.length > 1 && { name: 'floors', priority: 3, tools: floors },
  ];
}
