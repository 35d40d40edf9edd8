// The model's parts by node or object, or by material; its bones; and which of the parts are hidden.
import type { Material, Model, ModelPart } from '../../src/asset/model';
import { type DrawMesh, groupParts } from '../../src/mesh/draw/layout';

export interface OutlineRow {
  /** Made of names, so it means the same after the file has changed. */
  key: string;
  kind: 'object' | 'group' | 'material' | 'bone';
  label: string;
  /** The rows that follow it and are deeper are inside it. */
  depth: number;
  readonly parts: number[];
  material?: Material;
  bone?: number;
}

export interface PartRows {
  objects: OutlineRow[];
  materials: OutlineRow[];
  bones: OutlineRow[];
  byKey: Map<string, OutlineRow>;
}

/** Later rules win. Without a key, a rule is for every part. */
export interface VisibilityRule {
  key?: string;
  isShown: boolean;
}

function objectRows(parts: readonly ModelPart[]): OutlineRow[] {
  const objects = groupParts(parts, ({ object }) => object);
  return objects.flatMap((members): OutlineRow[] => {
    const { object, group: firstGroup } = parts[members[0]];
    const groups = groupParts(members, (part) => parts[part].group).map((own): OutlineRow => {
      const { group } = parts[members[own[0]]];
      const key = JSON.stringify([object, group]);
      return { key, kind: 'group', depth: 0, label: group || '(no group)', parts: own.map((index) => members[index]) };
    });
    if (objects.length === 1 && object === '' && groups.length > 1) return groups;
    const label = object || (groups.length === 1 && firstGroup) || '(no name)';
    const row: OutlineRow = { key: JSON.stringify([object]), kind: 'object', depth: 0, label, parts: members };
    const addsNothing = groups.length === 1 && (firstGroup === '' || firstGroup === label);
    return addsNothing ? [row] : [row, ...groups.map((group) => ({ ...group, depth: 1 }))];
  });
}

/** The indices of a hierarchy's members with each one's descendants right after it, and each one's depth. */
function depthFirst(members: readonly { parent: number }[]): { index: number; depth: number }[] {
  const children = Map.groupBy(members.keys(), (index) => members[index].parent);
  const pending = [{ index: -1, depth: -1 }];
  const order = [];
  for (let next; (next = pending.pop()); order.push(next))
    for (const index of children.get(next.index)?.toReversed() ?? []) pending.push({ index, depth: next.depth + 1 });
  return order.slice(1);
}

/** Names may repeat, so a key counts the uses of its name. */
function keyMaker(kind: string): (name: string) => string {
  const uses = new Map<string, number>();
  return (name) => `${kind} ${uses.set(name, (uses.get(name) ?? 0) + 1).get(name)} ${name}`;
}

/** A node stands for its own parts and its descendants'. One with neither is left out. */
function nodeRows(
  parts: readonly ModelPart[],
  nodes: NonNullable<Model['nodes']>,
  materials: readonly Material[],
): OutlineRow[] {
  const own = Map.groupBy(parts.keys(), (part) => parts[part].node ?? -1);
  const counts = nodes.map((_, node) => own.get(node)?.length ?? 0);
  for (let node = nodes.length - 1; node >= 0; node--)
    if (nodes[node].parent >= 0) counts[nodes[node].parent] += counts[node];
  const keyOf = keyMaker('node');
  const ordered: number[] = [];
  return depthFirst(nodes).flatMap(({ index, depth }): OutlineRow[] => {
    if (counts[index] === 0) return [];
    const [label, first, members] = [nodes[index].name || '(no name)', ordered.length, own.get(index) ?? []];
    for (const part of members) ordered.push(part);
    const groups = (members.length > 1 ? members : []).map((part): OutlineRow => {
      const name = parts[part].group || materials[parts[part].material]?.name || '(no name)';
      return { key: keyOf(name), kind: 'group', depth: depth + 1, label: name, parts: [part] };
    });
    // Listed on demand, or a deep hierarchy would take its depth times its parts.
    const row = {
      key: keyOf(label),
      kind: 'object',
      depth,
      label,
      get parts() {
        return ordered.slice(first, first + counts[index]);
      },
    } as const;
    return [row, ...groups];
  });
}

export function outlineOf(
  { parts, materials }: Pick<DrawMesh, 'parts' | 'materials'>,
  { nodes, skeleton = [] }: Pick<Model, 'nodes' | 'skeleton'>,
): PartRows {
  const objects = nodes ? nodeRows(parts, nodes, materials) : objectRows(parts);
  const [materialKey, boneKey] = [keyMaker('material'), keyMaker('bone')];
  const bones = depthFirst(skeleton).map(({ index, depth }): OutlineRow => {
    const label = skeleton[index].name || '(no name)';
    return { key: boneKey(label), kind: 'bone', depth, label, parts: [], bone: index };
  });
  const materialRows = groupParts(parts, ({ material }) => material).map((members): OutlineRow => {
    const material = materials[parts[members[0]].material] as Material | undefined;
    const label = material ? material.name || '(no name)' : '(no material)';
    return { key: materialKey(label), kind: 'material', depth: 0, label, parts: members, material };
  });
  return {
    objects,
    materials: materialRows,
    bones,
    byKey: new Map([...objects, ...materialRows, ...bones].map((row) => [row.key, row])),
  };
}

/** For each part. What the game does not draw starts hidden, unless there is nothing else. */
export function hiddenParts(
  parts: readonly ModelPart[],
  { byKey }: PartRows,
  rules: readonly VisibilityRule[],
): boolean[] {
  const hasDrawn = parts.some(({ undrawn, count }) => !undrawn && count > 0);
  const hidden = parts.map(({ undrawn = false }) => undrawn && hasDrawn);
  for (const { key, isShown } of rules) {
    if (key === undefined) hidden.fill(!isShown);
    else for (const part of byKey.get(key)?.parts ?? []) hidden[part] = !isShown;
  }
  return hidden;
}

export function withRule(rules: readonly VisibilityRule[], key: string, isShown: boolean): VisibilityRule[] {
  return [...rules.filter((rule) => rule.key !== key), { key, isShown }];
}

export function isIsolated(rules: readonly VisibilityRule[], key: string): boolean {
  return rules.length === 2 && rules[0].key === undefined && rules[1].key === key && rules[1].isShown;
}

/** Isolating the same row again shows everything. */
export function isolating(rules: readonly VisibilityRule[], key: string): VisibilityRule[] {
  return isIsolated(rules, key) ? [] : [{ isShown: false }, { key, isShown: true }];
}
