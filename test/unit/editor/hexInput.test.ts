import { expect, test } from 'vitest';
import { parseHex } from '../../../webview/hex/parse';

test.each(['01 02 AB', '0102ab', '0x1, 0x2, 0xAB', '\\x1\\x02\\xab', '1 2 ab', '0x0102 ab'])(
  '%s is three bytes',
  (text) => {
    expect([...parseHex(text)]).toEqual([1, 2, 0xab]);
  },
);

test.each(['123', '123 4', 'zz'])('%s is refused', (text) => {
  expect(() => parseHex(text)).toThrow('pairs of hex digits');
});
