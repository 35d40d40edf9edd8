import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { formatNumber } from '../../../src/asset/description';
import type { Fields, SimpleField, Target } from '../../../src/homm5/mapEditor/messages';
import { Select } from '../../shell/controls';
import type { DocumentLink } from '../link';
import { useAnswer } from '../useAnswer';
import { Fold } from './Fold';

const DEGREE = Math.PI / 180;

interface Editing {
  enums: Fields['enums'];
  onSet: (field: SimpleField, value: string) => void;
}

const labelOf = (step: string | number, parent?: string | number): string =>
  typeof step === 'string' ? step : `${parent === 'players' ? 'Player' : 'Item'} ${step + 1}`;

function Control({ field, label, enums, onSet }: Editing & { field: SimpleField; label: string }): VNode {
  const { kind, value, enumName = '', path } = field;
  const [typed, setTyped] = useState<string>();
  if (kind === 'bool')
    return (
      <input
        type="checkbox"
        checked={value === 'true'}
        onChange={({ currentTarget }) => onSet(field, String(currentTarget.checked))}
      />
    );
  if (kind === 'enum') {
    const members = [...new Set([...enums[enumName], value])];
    // A narrow list would show nothing but the words that most members start with.
    const start = /^[A-Z]+_(?=[A-Z])/.exec(members[0])?.[0] ?? '';
    const isShortened = (member: string): boolean => member.startsWith(start) && /[A-Z]/.test(member[start.length]);
    const options = members.map((member) => ({
      value: member,
      label: isShortened(member) ? member.slice(start.length) : member,
    }));
    return <Select label={label} value={value} options={options} onChange={(member) => onSet(field, member)} />;
  }
  const isAngle = path.join() === 'Rot';
  const stored = (text: string): string => {
    const degrees = Number(text.replace(',', '.'));
    return isAngle && Number.isFinite(degrees) ? String((((degrees % 360) + 360) % 360) * DEGREE) : text;
  };
  return (
    <input
      type="text"
      value={typed ?? (isAngle ? formatNumber(Number(value) / DEGREE, 5) : value)}
      onInput={({ currentTarget }) => setTyped(currentTarget.value)}
      onChange={({ currentTarget }) => onSet(field, stored(currentTarget.value))}
      onKeyDown={({ key, currentTarget }) => key === 'Enter' && currentTarget.blur()}
      onBlur={() => setTyped(undefined)}
    />
  );
}

/** The fields that share the first `depth` steps of their paths. Values come first, then the folds of what has parts. */
function Group({ fields, depth, ...editing }: Editing & { fields: SimpleField[]; depth: number }): VNode {
  const isValue = ({ path }: SimpleField): boolean => path.length === depth + 1;
  const parts = [
    ...Map.groupBy(
      fields.filter((field) => !isValue(field)),
      ({ path }) => path[depth],
    ),
  ];
  const foldOf = ([step, members]: (typeof parts)[number]): VNode => (
    <Fold
      key={step}
      title={step === 'players' ? 'Players' : labelOf(step, members[0].path[depth - 1])}
      isOpen={isLeading(step)}
    >
      {() => <Group fields={members} depth={depth + 1} {...editing} />}
    </Fold>
  );
  const isLeading = (step: string | number): boolean => depth === 0 && (step === 'Pos' || step === 'players');
  return (
    <div class="fields">
      {parts.filter(([step]) => isLeading(step)).map(foldOf)}
      {fields.filter(isValue).map((field) => {
        const label = field.path.join() === 'Rot' ? 'Rot (degrees)' : labelOf(field.path[depth]);
        return (
          <label key={label} title={[label, field.description].filter(Boolean).join('\n')}>
            <span class="grow">{label}</span>
            <Control field={field} label={label} {...editing} />
          </label>
        );
      })}
      {parts.filter(([step]) => !isLeading(step)).map(foldOf)}
    </div>
  );
}

/** Give it a `key` of its target, so that one object's fields are never shown for another. */
export function FieldList({
  target,
  version,
  link,
}: {
  target: Target;
  version: unknown;
  link: DocumentLink;
}): VNode | null {
  const answer = useAnswer('fields', target, version);
  const onSet: Editing['onSet'] = ({ path }, value) => void link.perform({ kind: 'setField', target, path, value });
  return answer ? <Group fields={answer.fields} depth={0} enums={answer.enums} onSet={onSet} /> : null;
}
