import fc from 'fast-check';

const EXTREMES = [
  0, 1, 0x7f, 0x80, 0xff, 0x100, 0x7fff, 0xffff, 0x10000, 0x7fc00000, 0x7f800000, 0x7fffffff, 0x80000000, 0xffffffff,
];
const WORDS = [
  '\n',
  '\r',
  ' ',
  '\t',
  '\\\n',
  '#',
  '/',
  '//',
  '-',
  '.',
  'e',
  '0',
  '-1',
  '1e999',
  'nan',
  '99999999999',
  '<',
  '>',
  '"',
  '&',
  '../',
  '\0',
];

type Edit = (bytes: Uint8Array) => Uint8Array;

const spliced = (bytes: Uint8Array, at: number, removed: number, added: ArrayLike<number> = []) =>
  new Uint8Array(Buffer.concat([bytes.subarray(0, at), Uint8Array.from(added), bytes.subarray(at + removed)]));

/** Half of all edits fall in the first bytes, where the counts and sizes are. */
const place = fc.tuple(fc.boolean(), fc.nat()).map(
  ([isEarly, number]) =>
    (bytes: Uint8Array) =>
      number % (Math.min(bytes.length, isEarly ? 160 : Infinity) + 1),
);

const edit: fc.Arbitrary<Edit> = fc.oneof(
  fc.tuple(place, fc.nat(255)).map(
    ([at, byte]): Edit =>
      (bytes) =>
        spliced(bytes, at(bytes), 1, [byte]),
  ),
  fc.tuple(place, fc.nat(7)).map(
    ([at, bit]): Edit =>
      (bytes) =>
        spliced(bytes, at(bytes), 1, [bytes[at(bytes)] ^ (1 << bit)]),
  ),
  fc.tuple(place, fc.constantFrom(...EXTREMES), fc.constantFrom(2, 4)).map(
    ([at, value, size]): Edit =>
      (bytes) =>
        spliced(bytes, at(bytes), size, new Uint8Array(Uint32Array.of(value).buffer, 0, size)),
  ),
  fc.tuple(place, fc.constantFrom(...WORDS), fc.nat(2)).map(
    ([at, word, removed]): Edit =>
      (bytes) =>
        spliced(bytes, at(bytes), removed, Buffer.from(word)),
  ),
  fc.tuple(place, fc.nat(24)).map(
    ([at, count]): Edit =>
      (bytes) =>
        spliced(bytes, at(bytes), count),
  ),
  fc.tuple(place, place, fc.nat(48)).map(
    ([at, from, count]): Edit =>
      (bytes) =>
        spliced(bytes, at(bytes), 0, bytes.subarray(from(bytes), from(bytes) + count)),
  ),
  place.map(
    (at): Edit =>
      (bytes) =>
        bytes.slice(0, at(bytes)),
  ),
);

/** `seed` after one to four edits. */
export function mutated(seed: Uint8Array): fc.Arbitrary<Uint8Array> {
  return fc
    .noBias(fc.array(edit, { minLength: 1, maxLength: 4 }))
    .map((edits) => edits.reduce((bytes, apply) => apply(bytes), seed));
}
