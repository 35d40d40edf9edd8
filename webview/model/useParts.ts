import { useMemo, useState } from 'preact/hooks';
import type { ModelPart } from '../../src/asset/model';
import { useSavedState } from '../shell/savedState';
import { hiddenParts, isolating, type PartRows, type OutlineRow, type VisibilityRule, withRule } from './outline';

/** Which parts are hidden and which are selected, and the ways to change that. */
export interface PartControls {
  rules: readonly VisibilityRule[];
  hidden: readonly boolean[];
  selection?: OutlineRow;
  isHidden(row: OutlineRow): boolean;
  select(row?: OutlineRow): void;
  toggle(row: OutlineRow): void;
  isolate(row: OutlineRow): void;
  showAll(): void;
}

export function useParts(parts?: readonly ModelPart[], outline?: PartRows): PartControls {
  const [rules, setRules] = useSavedState<VisibilityRule[]>('visibility', []);
  const [selectedKey, setSelectedKey] = useState<string>();
  const hidden = useMemo(() => (parts && outline ? hiddenParts(parts, outline, rules) : []), [parts, outline, rules]);
  const isHidden = (row: OutlineRow): boolean => row.parts.every((part) => hidden[part]);
  return {
    rules,
    hidden,
    selection: selectedKey === undefined ? undefined : outline?.byKey.get(selectedKey),
    isHidden,
    select: (row) => setSelectedKey(row?.key),
    toggle: (row) => setRules(withRule(rules, row.key, isHidden(row))),
    isolate: (row) => setRules(isolating(rules, row.key)),
    showAll: () => setRules([]),
  };
}
