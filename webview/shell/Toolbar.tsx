import type { ComponentChildren, VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { Dropdown } from './Dropdown';

/** Controls that stay together, in the toolbar or in its More menu. */
export interface ToolGroup {
  name: string;
  tools: ComponentChildren;
  /** Where room is short, the highest gets it first. Without one, the group never moves. */
  priority?: number;
  /** It takes the spare room, as a search box does. */
  grows?: boolean;
}

/** A page lists the groups that its file has no use for as false. */
export type ToolGroups = readonly (ToolGroup | false | undefined)[];

/** Hides the groups that do not fit, and gives their names. They stay mounted, so that the next fit can measure them. */
function fit(row: HTMLElement, menu: HTMLElement): string[] {
  const priorityOf = ({ dataset }: HTMLElement): number => Number(dataset.priority);
  const movable = [...row.querySelectorAll<HTMLElement>('[data-priority]')];
  const overflows = (): boolean => row.scrollWidth > row.clientWidth;
  menu.hidden = true;
  for (const group of movable) group.hidden = false;
  if (!overflows()) return [];
  menu.hidden = false;
  for (const group of movable) group.hidden = true;
  for (const group of movable.toSorted((a, b) => priorityOf(b) - priorityOf(a))) {
    group.hidden = false;
    group.hidden = overflows();
  }
  return movable.filter(({ hidden }) => hidden).map(({ dataset }) => dataset.name!);
}

/** One row at any width. What does not fit moves to a menu, where each button shows its name. */
export function Toolbar({ groups: listed, children }: { groups: ToolGroups; children: ComponentChildren }): VNode {
  const groups = listed.filter((group) => !!group);
  const row = useRef<HTMLDivElement>(null);
  const menu = useRef<HTMLDivElement>(null);
  const [moved, setMoved] = useState<string[]>([]);
  const names = groups.map(({ name }) => name).join();
  useLayoutEffect(() => {
    const observer = new ResizeObserver(() => setMoved(fit(row.current!, menu.current!)));
    for (const box of [row.current!, ...row.current!.children]) observer.observe(box);
    return () => observer.disconnect();
  }, [names]);
  return (
    <div class="toolbar" role="toolbar" aria-label="Viewer tools">
      <div class="tools" ref={row}>
        {groups.map(({ name, tools, priority, grows }) => (
          <div key={name} class={grows ? 'tool-group grows' : 'tool-group'} data-name={name} data-priority={priority}>
            {tools}
          </div>
        ))}
      </div>
      <div class="more" ref={menu} hidden={moved.length === 0}>
        <Dropdown label="More tools" icon="ellipsis">
          {groups
            .filter(({ name }) => moved.includes(name))
            .map(({ name, tools }) => (
              <div key={name} class="tool-group">
                {tools}
              </div>
            ))}
        </Dropdown>
      </div>
      {children}
    </div>
  );
}
