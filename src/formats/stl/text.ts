import { countOf } from '../../asset/description';
import type { Diagnostic } from '../../asset/diagnostics';
import { grown } from '../../mesh/arrays';
import { LOWER_CASE_BIT, LOWER_E, LOWER_F, LOWER_V } from '../ascii';
import { checkModelSize } from '../faults';
import { NumberLines } from '../numberLines';
import type { Sections } from '../sections';

export interface Facets {
  /** Nine for each. */
  coordinates: Float32Array | Float64Array;
  /** RGBA8 for each corner. */
  colors?: Uint8Array;
  solids: { object: string; first: number; count: number }[];
}

const LOWER_O = 0x6f;

export function readText(bytes: Uint8Array, sections: Sections, diagnostics: Diagnostic[]): Facets {
  const lines = new NumberLines(bytes);
  const solids: Facets['solids'] = [];
  let coordinates = new Float64Array(9 * 256);
  let length = 0;

  /** Only the first letter of each keyword is looked at, which spares a string for each line. */
  const expect = (initial: number, rule: string): void => {
    if (!lines.next()) throw lines.cutShort('inside a facet');
    if ((lines.initial | LOWER_CASE_BIT) !== initial) throw lines.fault(rule);
  };
  const readFacet = (): void => {
    expect(LOWER_O, '“outer loop” comes after “facet”');
    if (length + 9 > coordinates.length) coordinates = grown(coordinates, length + 9);
    for (let corner = 0; corner < 3; corner++) {
      expect(LOWER_V, 'A facet has three “vertex” lines');
      const { numbers, count } = lines;
      if (count < 4 || Number.isNaN(numbers[1] + numbers[2] + numbers[3]))
        throw lines.fault('A vertex needs three finite numbers');
      for (let axis = 1; axis < 4; axis++) coordinates[length++] = numbers[axis];
    }
    expect(LOWER_E, '“endloop” comes after the three vertices of a facet');
    expect(LOWER_E, '“endfacet” comes after “endloop”');
  };

  while (lines.next()) {
    const name = /^solid(.*)/i.exec(lines.text)?.[1].trim();
    if (name === undefined) throw lines.fault('A solid in a text STL starts with “solid”');
    const [first, line] = [length / 9, lines.line];
    // Some CAD programs give a solid a "color" line.
    while (lines.next() && (lines.initial | LOWER_CASE_BIT) !== LOWER_E) {
      if ((lines.initial | LOWER_CASE_BIT) === LOWER_F) readFacet();
      else if (!/^color\s/i.test(lines.text)) throw lines.fault('“facet” or “endsolid” comes next');
    }
    checkModelSize(length / 3, length / 9, { line: lines.line });
    if (lines.count === 0)
      diagnostics.push({
        severity: 'warning',
        line: lines.line,
        message: 'The file ends without “endsolid”, so it may be cut short.',
      });
    const count = length / 9 - first;
    solids.push({ object: name, first, count });
    const region = { kind: 'triangles', first, count } as const;
    sections.add(
      { tag: 'solid', name: `Solid ${name}`.trim(), type: 'lines', line, value: countOf(count, 'facet'), region },
      lines.nextOffset,
    );
  }
  return { coordinates: coordinates.subarray(0, length), solids };
}
