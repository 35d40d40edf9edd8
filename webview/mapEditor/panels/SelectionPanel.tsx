import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { countOf } from '../../../src/asset/description';
import type { MapContent } from '../../../src/homm5/viewer/messages';
import { ToolButton } from '../../shell/controls';
import { callShell } from '../../shell/host';
import { ObjectList } from '../../terrain/panels/ObjectList';
import type { Workplace } from '../gestures';
import type { ObjectActions } from '../useObjects';
import { FieldList } from './FieldList';

interface SelectionPanelProps {
  place: Workplace;
  actions: ObjectActions;
  /** Changes with each edit. */
  revision: number;
  /** From the list, which has both floors. */
  onFind: (index: number) => void;
}

const LIST_DELAY_MS = 300;

const snapshotOf = (content: MapContent): MapContent => ({ ...content, objects: [...content.objects] });

function AllObjects({ place: { content, land }, revision, onFind }: SelectionPanelProps): VNode {
  // The content changes in place, and sorting thousands of objects must not hold up the picture of an undo.
  const [snapshot, setSnapshot] = useState(() => snapshotOf(content));
  useEffect(() => {
    const timer = setTimeout(() => setSnapshot(snapshotOf(content)), LIST_DELAY_MS);
    return () => clearTimeout(timer);
  }, [content, revision]);
  return (
    <>
      <p class="note muted">Click an object or drag a box to select. Drag to move, with Alt to leave the grid.</p>
      <ObjectList content={snapshot} floor={land.ground.floor} onSelect={onFind} />
    </>
  );
}

export function SelectionPanel(props: SelectionPanelProps): VNode {
  const { place, actions, revision } = props;
  const { selected, toOtherFloor } = actions;
  if (selected.length === 0) return <AllObjects {...props} />;
  const only = selected.length === 1 ? place.content.objects[selected[0]] : undefined;
  const file = only && place.content.shared[only.shared]?.documentPath;
  return (
    <section class="sections" aria-label="Selection">
      <div class="brush">
        <div class="choices">
          <strong class="grow" title={only?.name}>
            {only?.name ?? countOf(selected.length, 'object')}
          </strong>
          <ToolButton label="Clear the selection" icon="close" shortcut="Esc" onClick={() => actions.select([])} />
        </div>
        {only && <p class="muted">{only.type}</p>}
        <div class="choices">
          <ToolButton label="Turn left" text="Turn ⟲" shortcut="R" onClick={() => actions.turn(1)} />
          <ToolButton label="Turn right" text="Turn ⟳" shortcut="Shift+R" onClick={() => actions.turn(-1)} />
          <ToolButton label="Duplicate" icon="files" shortcut="Ctrl+D" onClick={actions.duplicate} />
          {toOtherFloor && (
            <ToolButton label="Move to the other floor" icon="arrow-swap" shortcut="Shift+U" onClick={toOtherFloor} />
          )}
          <ToolButton label="Delete" icon="trash" shortcut="Delete" onClick={actions.remove} />
          {file && (
            <ToolButton
              label="Open its shared document"
              icon="go-to-file"
              onClick={() => void callShell('goTo', { file, line: 1 })}
            />
          )}
        </div>
      </div>
      {only && <FieldList key={selected[0]} target={selected[0]} version={revision} link={place.link} />}
    </section>
  );
}
