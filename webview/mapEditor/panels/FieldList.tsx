import type { VNode } from 'preact';
import { formatCount } from '../../../src/asset/description';
import type { FieldPath, Fields, ListField, SimpleField, Target } from '../../../src/homm5/mapEditor/messages';
import { ToolButton } from '../../shell/controls';
import { useAnswer } from '../../shell/useAnswer';
import { callEditor, type DocumentLink } from '../link';
import { FieldControl } from './FieldControl';
import { Fold } from './Fold';

type Member = SimpleField | ListField;

interface GroupProps {
  path: FieldPath;
  /** All that lies at the path or below it. */
  members: Member[];
  enums: Fields['enums'];
  target: Target;
  link: DocumentLink;
}

/** These come first, and open. */
const LEADING = ['Pos', 'players'];
const LABELS: Partial<Record<string, string>> = { Rot: 'Rot (degrees)', players: 'Players' };

function labelOf(path: FieldPath): string {
  const step = path.at(-1)!;
  if (typeof step === 'number') return `${path.at(-2) === 'players' ? 'Player' : 'Item'} ${step + 1}`;
  return (path.length === 1 && LABELS[step]) || step;
}

const listAt = (path: FieldPath, members: Member[]): ListField | undefined =>
  members.find((member): member is ListField => 'count' in member && member.path.length === path.length);

/** A list's length. An item is told from its siblings by its name, or else its first choice. */
function detailOf(path: FieldPath, members: Member[]): string | undefined {
  const list = listAt(path, members);
  if (list || typeof path.at(-1) !== 'number') return list && formatCount(list.count);
  const own = members.filter(
    (member): member is SimpleField => 'kind' in member && member.path.length === path.length + 1,
  );
  const named = own.find((field) => /^(Name|Colour)$/.test(String(field.path.at(-1))));
  return (named ?? own.find(({ kind }) => kind === 'enum' || kind === 'text'))?.value;
}

/** Values come first, then the folds of what has parts. */
function Group({ path, members, ...editing }: GroupProps): VNode {
  const { enums, target, link } = editing;
  const list = listAt(path, members);
  const parts = Map.groupBy(
    members.filter((member) => member !== list),
    (member) => member.path[path.length],
  );
  const isLeading = (step: FieldPath[0]): boolean => path.length === 0 && LEADING.includes(String(step));
  const valueOf = ([first]: Member[]): SimpleField | undefined =>
    'kind' in first && first.path.length === path.length + 1 ? first : undefined;
  const rank = ([step, inner]: [FieldPath[0], Member[]]): number =>
    list || isLeading(step) ? 0 : valueOf(inner) ? 1 : 2;

  const row = ([step, inner]: [FieldPath[0], Member[]]): VNode => {
    const own = [...path, step];
    const [label, field] = [labelOf(own), valueOf(inner)];
    const remove = list?.canRemove && typeof step === 'number' && (
      <ToolButton
        label={`Remove ${label}`}
        icon="trash"
        onClick={() => void link.perform({ kind: 'removeItem', target, path: own })}
      />
    );
    if (!field)
      return (
        <Fold key={step} title={label} detail={detailOf(own, inner)} isOpen={isLeading(step)} action={remove}>
          {() => <Group path={own} members={inner} {...editing} />}
        </Fold>
      );
    const onSet = (value: string): void => void link.perform({ kind: 'setField', target, path: own, value });
    return (
      <div key={step} class={`field ${field.kind}`}>
        <label title={[label, field.description, field.value].filter(Boolean).join('\n')}>
          <span class="grow">{label}</span>
          <FieldControl {...{ field, label, enums, onSet }} />
        </label>
        {remove}
      </div>
    );
  };
  return (
    <div class="fields">
      {[...parts].sort((a, b) => rank(a) - rank(b)).map(row)}
      {list?.canAdd && (
        <ToolButton
          label={`Add an item to ${labelOf(path)}`}
          icon="add"
          text="Add item"
          onClick={() => void link.perform({ kind: 'addItem', target, path })}
        />
      )}
    </div>
  );
}

interface FieldListProps {
  target: Target;
  version: unknown;
  link: DocumentLink;
}

/** Give it a `key` of its target, so that one object's fields are never shown for another. */
export function FieldList({ target, version, link }: FieldListProps): VNode | null {
  const answer = useAnswer((stop) => callEditor('fields', target, stop), [target, version]);
  if (!answer) return null;
  return <Group path={[]} members={[...answer.fields, ...answer.lists]} enums={answer.enums} {...{ target, link }} />;
}
