import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { formatNumber } from '../../../src/asset/description';
import type { Fields, SimpleField } from '../../../src/homm5/mapEditor/messages';
import { Select } from '../../shell/controls';

const DEGREE = Math.PI / 180;

interface FieldControlProps {
  field: SimpleField;
  label: string;
  enums: Fields['enums'];
  onSet: (value: string) => void;
}

export function FieldControl({ field, label, enums, onSet }: FieldControlProps): VNode {
  const { kind, value, enumName = '', path } = field;
  const [typed, setTyped] = useState<string>();
  if (kind === 'bool')
    return (
      <input
        type="checkbox"
        checked={value === 'true'}
        onChange={({ currentTarget }) => onSet(String(currentTarget.checked))}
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
    return <Select label={label} value={value} options={options} onChange={onSet} />;
  }
  const isAngle = path.join() === 'Rot';
  // A path's end says the most, so the rest shows only while it is edited.
  const plain = kind === 'reference' ? value.split('#')[0].split('/').at(-1) || value : value;
  const shown = isAngle ? formatNumber(Number(value) / DEGREE, 5) : plain;
  const stored = (text: string): string => {
    const degrees = Number(text.replace(',', '.'));
    return isAngle && Number.isFinite(degrees) ? String((((degrees % 360) + 360) % 360) * DEGREE) : text;
  };
  return (
    <input
      type="text"
      spellcheck={false}
      placeholder={kind === 'reference' ? 'None' : undefined}
      value={typed ?? shown}
      onFocus={() => kind === 'reference' && setTyped(value)}
      onInput={({ currentTarget }) => setTyped(currentTarget.value)}
      onChange={({ currentTarget }) => onSet(stored(currentTarget.value))}
      onKeyDown={({ key, currentTarget }) => key === 'Enter' && currentTarget.blur()}
      onBlur={() => setTyped(undefined)}
    />
  );
}
