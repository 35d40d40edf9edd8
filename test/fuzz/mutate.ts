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

/** The first number or name from `at` on that is a value, and not a key of JSON or a tag of XML. */
function wordAt(bytes: Uint8Array, at: number): [start: number, end: number] {
  const word = /(?<![\w.</-])[\w.-]+(?![\w.-]|":)/g;
  word.lastIndex = at;
  const found = word.exec(Buffer.from(bytes).toString('latin1'));
  return found ? [found.index, word.lastIndex] : [at, at];
}

const NUMBERS = ['0', '1', '2', '3', '4', '7', '-1', '0.5', '255', '65536', '4294967295', '1e30', 'null'];

const replacedWord = (bytes: Uint8Array, at: number, word: Uint8Array) => {
  const [start, end] = wordAt(bytes, at);
  return spliced(bytes, start, end - start, word);
};

/** These leave JSON and XML well-formed far more often, and so reach the code behind the parser. */
const wordEdit: fc.Arbitrary<Edit> = fc.oneof(
  fc.tuple(fc.nat(), fc.constantFrom(...NUMBERS)).map(
    ([at, number]): Edit =>
      (bytes) =>
        replacedWord(bytes, at % (bytes.length + 1), Buffer.from(number)),
  ),
  fc.tuple(fc.nat(), fc.nat()).map(
    ([at, from]): Edit =>
      (bytes) =>
        replacedWord(bytes, at % (bytes.length + 1), bytes.subarray(...wordAt(bytes, from % (bytes.length + 1)))),
  ),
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
  const editsOf = (one: fc.Arbitrary<Edit>) => fc.array(one, { minLength: 1, maxLength: 4 });
  const isText = !seed.includes(0);
  return fc
    .noBias(isText ? fc.oneof(editsOf(edit), editsOf(wordEdit)) : editsOf(edit))
    .map((edits) => edits.reduce((bytes, apply) => apply(bytes), seed));
}
