// The model's parts by object and group, or by material, and which of them are hidden.
import type { Material, ModelPart } from '../../src/asset/model';
import { type DrawMesh, groupParts } from '../../src/mesh/draw/layout';

export interface OutlineRow {
  /** Made of names, so it means the same after the file has changed. */
  key: string;
  kind: 'object' | 'group' | 'material';
  label: string;
  isNested?: boolean;
  parts: number[];
  material?: Material;
}

export interface PartRows {
  objects: OutlineRow[];
  materials: OutlineRow[];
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
      return { key, kind: 'group', label: group || '(no group)', parts: own.map((index) => members[index]) };
    });
    if (objects.length === 1 && object === '' && groups.length > 1) return groups;
    const label = object || (groups.length === 1 && firstGroup) || '(no name)';
    const row: OutlineRow = { key: JSON.stringify([object]), kind: 'object', label, parts: members };
    const addsNothing = groups.length === 1 && (firstGroup === '' || firstGroup === label);
    return addsNothing ? [row] : [row, ...groups.map((group) => ({ ...group, isNested: true }))];
  });
}

export function outlineOf({ parts, materials }: Pick<DrawMesh, 'parts' | 'materials'>): PartRows {
  const objects = objectRows(parts);
  const uses = new Map<string, number>();
  const materialRows = groupParts(parts, ({ material }) => material).map((members): OutlineRow => {
    const material = materials[parts[members[0]].material] as Material | undefined;
    const label = material ? material.name || '(no name)' : '(no material)';
    uses.set(label, (uses.get(label) ?? 0) + 1);
    return { key: `${uses.get(label)} ${label}`, kind: 'material', label, parts: members, material };
  });
  return {
    objects,
    materials: materialRows,
    byKey: new Map([...objects, ...materialRows].map((row) => [row.key, row])),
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
