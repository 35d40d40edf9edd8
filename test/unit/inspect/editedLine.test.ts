import { expect, test } from 'vitest';
import { editedLine } from '../../../src/viewers/inspect/editedLine';
import { memoryFiles, testContext } from '../../support/assets';

const context = testContext({ files: memoryFiles({ '/a.obj': '\ufeffa\r\nb\r\nc\r\nd\r\n' }) });

test.for([
  ['lines added above', 'x\ny\na\nb\nc\nd\n', { line: 5, isChanged: false }],
  ['a line removed above, and the rest indented', '  b\n  c\n  d\n', { line: 2, isChanged: false }],
  ['edits below', 'a\nb\nc\nx\ny\n', { line: 3, isChanged: false }],
  ['the line itself edited', 'x\na\nB\nC\nd\n', { line: 4, isChanged: true }],
  ['the line itself removed', 'a\nd\n', { line: 2, isChanged: true }],
] as const)('line 3 of the saved file is found with %s', async ([, text, expected]) => {
  expect(await editedLine({ path: '/a.obj', text, line: 3 }, context)).toEqual(expected);
});
