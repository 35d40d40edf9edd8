import type { VNode } from 'preact';
import { LIGHTS, type LightName } from '../scene/environment';
import type { Direction } from '../scene/orbit';
import { Checkbox, LabelledSelect, optionsOf, Select, Slider, ToolButton } from '../shell/controls';
import { Dropdown } from '../shell/Dropdown';
import type { KeyBinding } from '../shell/keys';
import type { ToolGroups } from '../shell/Toolbar';
import type { LoadedModel } from './loadModel';
import { BACKGROUNDS, type Section, shadingsFor, STANDARD_VIEWS, type ViewOptions } from './viewOptions';

export interface Tools {
  model?: LoadedModel;
  view: ViewOptions;
  isOrthographic: boolean;
  /** Some material does not say whether its texture's alpha is opacity. */
  hasGuessedAlpha: boolean;
  change(view: Partial<ViewOptions>): void;
  toggleOrthographic(): void;
  lookFrom(direction: Direction): void;
  frame(): void;
}

interface Toggle {
  option: { [Name in keyof ViewOptions]-?: ViewOptions[Name] extends boolean ? Name : never }[keyof ViewOptions];
  label: string;
  /** Of its button. Without one, it is in the Show menu. */
  text?: string;
  key: string;
  /** Why it is not offered for a model. */
  whyNot?(model?: LoadedModel): string | false;
}

const TOGGLES: Toggle[] = [
  {
    option: 'showsEdges',
    label: 'Wireframe over the surface',
    text: 'Wire',
    key: 'W',
    whyNot: (model) => !!model?.bonesOnly && 'There is no surface.',
  },
  { option: 'showsGrid', label: 'Grid and axes', text: 'Grid', key: 'G' },
  {
    option: 'showsBones',
    label: 'Bones over the model',
    text: 'Bones',
    key: 'K',
    whyNot: (model) => (!model?.skeleton || !!model.bonesOnly) && 'There is no skinned mesh.',
  },
  {
    option: 'isUvLayout',
    label: 'UV layout',
    text: 'UV',
    key: 'U',
    whyNot: (model) => !model?.hasUvs && 'The model has no UVs.',
  },
  { option: 'showsNormals', label: 'Normal vectors', key: 'N' },
  { option: 'showsDefects', label: 'Show defects', key: 'D' },
  { option: 'cullsBackFaces', label: 'Hide back faces', key: 'B' },
  {
    option: 'showsDiagonals',
    label: 'Triangles inside polygons',
    key: 'T',
    whyNot: (model) => !model?.hasPolygons && 'Every face is a triangle.',
  },
];

const FIRST_SECTION: Section = { axis: 0, place: 0.5, isFlipped: false };

export function toolKeys(tools: Tools): KeyBinding[] {
  const { view, model } = tools;
  const cycleShading = (key: string): void => {
    const shadings = shadingsFor(model);
    const next = shadings.findIndex(({ value }) => value === view.shading) + (key === 'M' ? 1 : shadings.length - 1);
    tools.change({ shading: shadings[next % shadings.length].value });
  };
  return [
    { keys: ['F'], label: 'Frame the selection, or all', run: tools.frame },
    {
      keys: STANDARD_VIEWS.map((_, index) => String(index + 1)),
      label: 'Front, back, right, left, top, bottom',
      run: (key) => tools.lookFrom(STANDARD_VIEWS[Number(key) - 1]),
    },
    { keys: ['O'], label: 'Orthographic', run: tools.toggleOrthographic },
    { keys: ['M', 'Shift+M'], label: 'Next, previous shading', run: cycleShading },
    ...TOGGLES.map(({ option, label, key, whyNot }) => ({
      keys: [key],
      label,
      whyNot: whyNot?.(model) || undefined,
      run: () => tools.change({ [option]: !view[option] }),
    })),
    {
      keys: ['X'],
      label: 'Section plane',
      run: () => tools.change({ section: view.section ? undefined : FIRST_SECTION }),
    },
  ];
}

function ViewMenu(tools: Tools): VNode {
  const { view, model } = tools;
  return (
    <Dropdown label="Standard views, projection and up axis" text="View">
      <div class="standard-views">
        {STANDARD_VIEWS.map((direction, index) => (
          <ToolButton
            key={direction.label}
            label={direction.label}
            text={direction.label}
            shortcut={String(index + 1)}
            disabled={view.isUvLayout}
            onClick={() => tools.lookFrom(direction)}
          />
        ))}
      </div>
      <Checkbox label="Orthographic" checked={tools.isOrthographic} onChange={tools.toggleOrthographic} />
      <LabelledSelect
        label="Up axis"
        value={view.upAxis ?? model?.mesh.upAxis ?? 'y'}
        options={optionsOf({ y: 'Y', z: 'Z' })}
        onChange={(upAxis) => tools.change({ upAxis })}
      />
    </Dropdown>
  );
}

function ShowMenu({ view, model, change, hasGuessedAlpha }: Tools): VNode {
  const { section } = view;
  const toggles = TOGGLES.filter(({ text, whyNot }) => !text && !whyNot?.(model));
  const isChanged = toggles.some(({ option }) => view[option]) || !!section || view.textureAlpha !== 'auto';
  return (
    <Dropdown label="Normals, defects, back faces and section plane" text="Show" pressed={isChanged}>
      {toggles.map(({ option, label }) => (
        <Checkbox key={option} label={label} checked={view[option]} onChange={(isOn) => change({ [option]: isOn })} />
      ))}
      {hasGuessedAlpha && (
        <LabelledSelect
          label="Texture alpha"
          value={view.textureAlpha}
          options={optionsOf({ auto: 'Decide by its use', use: 'Is opacity', ignore: 'Is not opacity' })}
          onChange={(textureAlpha) => change({ textureAlpha })}
        />
      )}
      <LabelledSelect
        label="Section plane"
        value={section?.axis ?? -1}
        options={['None', 'Across X', 'Across Y', 'Across Z'].map((label, index) => ({ label, value: index - 1 }))}
        onChange={(axis) => change({ section: axis < 0 ? undefined : { ...(section ?? FIRST_SECTION), axis } })}
      />
      {section && (
        <>
          <Slider
            label="Place"
            min={0}
            max={1}
            step={0.002}
            value={section.place}
            text={`${Math.round(section.place * 100)}%`}
            onChange={(place) => change({ section: { ...section, place } })}
          />
          <Checkbox
            label="Keep the other side"
            checked={section.isFlipped}
            onChange={(isFlipped) => change({ section: { ...section, isFlipped } })}
          />
        </>
      )}
    </Dropdown>
  );
}

function LightMenu({ view, change }: Tools): VNode {
  const lights = Object.entries(LIGHTS).map(([value, { label }]) => ({ value: value as LightName, label }));
  return (
    <Dropdown label="Light and background" text="Light">
      <LabelledSelect label="Light" value={view.light} options={lights} onChange={(light) => change({ light })} />
      <LabelledSelect
        label="Background"
        value={view.background}
        options={optionsOf(BACKGROUNDS)}
        onChange={(background) => change({ background })}
      />
      <Checkbox
        label="Shadow on the ground"
        checked={view.showsShadow}
        onChange={(showsShadow) => change({ showsShadow })}
      />
    </Dropdown>
  );
}

export function toolGroups(tools: Tools): ToolGroups {
  const { view, model } = tools;
  const camera = (
    <>
      <ToolButton label="Frame the selection, or all" icon="screen-full" shortcut="F" onClick={tools.frame} />
      <ViewMenu {...tools} />
    </>
  );
  const shading = (
    <Select
      label="Shading"
      value={view.shading}
      options={shadingsFor(model)}
      onChange={(shading) => tools.change({ shading, isUvLayout: false })}
    />
  );
  const toggles = TOGGLES.filter(({ text, whyNot }) => text && !whyNot?.(model)).map(({ option, label, text, key }) => (
    <ToolButton
      key={option}
      label={label}
      text={text}
      shortcut={key}
      pressed={view[option]}
      disabled={view.isUvLayout && option !== 'isUvLayout'}
      onClick={() => tools.change({ [option]: !view[option] })}
    />
  ));
  return [
    { name: 'camera', tools: camera },
    { name: 'shading', priority: 4, tools: shading },
    { name: 'toggles', priority: 1, tools: toggles },
    { name: 'show', priority: 3, tools: <ShowMenu {...tools} /> },
    { name: 'light', priority: 2, tools: <LightMenu {...tools} /> },
  ];
}
