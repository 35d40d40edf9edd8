import type { Format } from '../../asset/format';
import { decodeText, textLayout } from '../../io/text';
import { reader } from './reader';
import { writer } from './writer';

const POSITION_LINE = /(?:^|[\r\n])[ \t]*v(?:[ \t]+[-+.\d][-+.\deE]*){3}/;
const FIRST_STATEMENT = /^\s*(?:#|(?:v[tn]?|[ogs]|mtllib|usemtl)\s)/;

export const objFormat: Format = {
  id: 'obj',
  label: 'Wavefront OBJ',
  kind: 'mesh',
  extensions: ['.obj'],
  textExtensions: ['.obj'],
  companionExtensions: ['.mtl'],
  materialExtensions: ['.mtl'],
  /** Any text named .obj goes to the parser, which can say what is wrong with it. Other names must look the part. */
  matches(head, hasItsName) {
    const text = decodeText(head);
    const hasPositions = POSITION_LINE.test(text);
    if (!hasItsName) return hasPositions && FIRST_STATEMENT.test(text);
    const isUtf16 = textLayout(head).encoding !== 'utf-8';
    return hasPositions || isUtf16 || (head.length > 0 && !head.includes(0));
  },
  reader: () => reader,
  output: { extension: '.obj', writer: () => writer },
};
