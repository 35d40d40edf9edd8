import type { VNode } from 'preact';
import type { Direction } from '../scene/orbit';
import { Dropdown, Select, Separator, ToolButton } from '../shell/controls';
import type { KeyBinding } from '../shell/keys';
import { type Attributes, shadingsFor, STANDARD_VIEWS, type ViewOptions } from './viewOptions';

export interface Tools {
  model?: Attributes;
  view: ViewOptions;
  isOrthographic: boolean;
  change(view: Partial<ViewOptions>): void;
  toggleOrthographic(): void;
  lookFrom(direction: Direction): void;
  frame(): void;
}

interface Toggle {
  option: Exclude<keyof ViewOptions, 'shading'>;
  label: string;
  text: string;
  key: string;
}

const TOGGLES: Toggle[] = [
  { option: 'showsEdges', label: 'Wireframe over the surface', text: 'Wire', key: 'W' },
  { option: 'cullsBackFaces', label: 'Hide back faces', text: 'Cull', key: 'B' },
  { option: 'showsGrid', label: 'Grid and axes', text: 'Grid', key: 'G' },
  { option: 'showsDefects', label: 'Show defects', text: 'Defects', key: 'D' },
];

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
    ...TOGGLES.map(({ option, label, key }) => ({
      keys: [key],
      label,
      run: () => tools.change({ [option]: !view[option] }),
    })),
    { keys: ['U'], label: 'UV layout', run: () => tools.change({ isUvLayout: !view.isUvLayout }) },
  ];
}

export function Toolbar(tools: Tools): VNode {
  const { view, model } = tools;
  const { isUvLayout } = view;
  return (
    <>
      <ToolButton label="Frame the selection, or all" icon="screen-full" shortcut="F" onClick={tools.frame} />
      <Dropdown label="Standard views" icon="device-camera">
        <div class="standard-views">
          {STANDARD_VIEWS.map((direction, index) => (
            <ToolButton
              key={direction.label}
              label={direction.label}
              text={direction.label}
              shortcut={String(index + 1)}
              disabled={isUvLayout}
              onClick={() => tools.lookFrom(direction)}
            />
          ))}
        </div>
      </Dropdown>
      <ToolButton
        label="Orthographic"
        text="Ortho"
        shortcut="O"
        pressed={tools.isOrthographic}
        disabled={isUvLayout}
        onClick={tools.toggleOrthographic}
      />
      <Separator />
      <Select
        label="Shading"
        value={view.shading}
        options={shadingsFor(model)}
        onChange={(shading) => tools.change({ shading, isUvLayout: false })}
      />
      {TOGGLES.map(({ option, label, text, key }) => (
        <ToolButton
          key={option}
          label={label}
          text={text}
          shortcut={key}
          pressed={view[option]}
          disabled={isUvLayout}
          onClick={() => tools.change({ [option]: !view[option] })}
        />
      ))}
      <ToolButton
        label="UV layout"
        text="UV"
        shortcut="U"
        pressed={isUvLayout}
        disabled={!model?.hasUvs}
        onClick={() => tools.change({ isUvLayout: !isUvLayout })}
      />
    </>
  );
}
