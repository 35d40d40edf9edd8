// The Stanford polygon format: a text header that declares elements and their properties, then their rows.
import { basename } from 'pathe';
import { countOf, type Description, formatCount, formatNumber } from '../../asset/description';
import { AssetError, type Diagnostic } from '../../asset/diagnostics';
import type { DecodeContext, FormatInput, FormatReader } from '../../asset/format';
import { defaultMaterial, describeModel, type Material, type Model } from '../../asset/model';
import { array, type RecordNode } from '../../asset/records';
import { type ByteSource, readRange } from '../../io/byteSource';
import { checkpoint } from '../../io/task';
import { modelOf } from '../../mesh/polygons';
import { readWhole, withDependencies } from '../dependencies';
import { checkModelSize, quoted } from '../faults';
import { findFile } from '../obj/materials';
import { Sections, sectionTree } from '../sections';
import { ElementReader } from './elements';
import { type Element, type Header, MAX_HEADER_BYTES, readHeader } from './header';
import { BinaryValues, bytesOf, leastTypes, valuesOf } from './values';

/** Up to this size, exact counts take no longer than a hover may. */
const EXACT_PEEK_BYTES = 4_000_000;
const ROWS_PER_SLICE = 1 << 17;
const MAX_TEXTURES = 1000;

const countIn = ({ elements }: Header, name: string): number =>
  elements.find((element) => element.name === name)?.count ?? 0;
const encodingFact = ({ encoding }: Header): { label: string; value: string } => ({
  label: 'Encoding',
  value: encoding.replace('ascii', 'text').replace('_', ', ').replace('_', '-'),
});

function materialsOf({ textures }: Header, { dependencies, path, diagnostics }: DecodeContext): Material[] {
  if (textures.length > MAX_TEXTURES)
    throw new AssetError(`The header names more than the limit of ${formatCount(MAX_TEXTURES)} textures.`, {
      line: textures[MAX_TEXTURES].line,
    });
  return textures.map(({ name, line }) => {
    const found = findFile(dependencies, name, path);
    const message = `The texture ${quoted(name)} was not found. Put it beside the model, or correct this line.`;
    if (found === null) diagnostics.push({ severity: 'warning', line, message });
    return { ...defaultMaterial(basename(name)), diffuse: [1, 1, 1], maps: { diffuse: { name, path: found } } };
  });
}

/** Only binary rows without lists have a size that tells where each is. */
function withRows(leaf: RecordNode, source: ByteSource, element: Element, { encoding }: Header): RecordNode {
  const { name, count, properties } = element;
  if (encoding === 'ascii' || properties.some(({ countType }) => countType !== undefined)) return leaf;
  return array(leaf, source, {
    count,
    stride: bytesOf(leastTypes(element)),
    element(index, view) {
      const values = new BinaryValues(view, 0, encoding === 'binary_little_endian');
      const value = properties
        .map((property) => `${property.name} ${formatNumber(values.next(property.type), 7)}`)
        .join(', ');
      return {
        name: `${name} ${index}`,
        type: name,
        value,
        region: name === 'vertex' ? { kind: 'vertices', first: index, count: 1 } : undefined,
      };
    },
  });
}

/** Pauses between slices of rows, with the share that is done. */
function* parse(
  bytes: Uint8Array,
  header: Header,
  materials: Material[],
  sections: Sections,
  diagnostics: Diagnostic[],
): Generator<number, Model> {
  const values = valuesOf(bytes, header);
  const summary = header.elements.slice(0, 8).map(({ name, count }) => `${name} × ${formatCount(count)}`);
  sections.add(
    { tag: 'header', name: 'Header', type: 'lines', line: 1, value: [header.encoding, ...summary].join(', ') },
    values.offset,
  );
  const vertices = header.elements.find(({ name }) => name === 'vertex');
  if (!vertices?.count)
    throw new AssetError('The file has no vertices. Was anything selected when it was exported?', {
      line: vertices?.line ?? 1,
    });
  checkModelSize(vertices.count, countIn(header, 'face'), { line: vertices.line });
  values.element = vertices.name;
  values.expect(vertices.count, leastTypes(vertices));
  const elements = new ElementReader(
    values,
    header,
    vertices,
    materials.some(({ maps }) => maps.diffuse?.path) ? materials.length : 0,
  );
  for (const element of header.elements) {
    const line = values.position.line;
    values.element = element.name;
    values.expect(element.count, leastTypes(element));
    for (let row = 0; row < element.count && element.properties.length > 0; row += ROWS_PER_SLICE) {
      if (row > 0) {
        values.release?.();
        yield values.offset / bytes.length;
      }
      elements.read(element, row, Math.min(row + ROWS_PER_SLICE, element.count));
    }
    const facts = {
      tag: element.name.replace(/\W/g, '_'),
      name: `Element ${element.name}`,
      type: `${element.name}[${element.count}]`,
      line: line && line + 1,
    };
    const value = element.properties
      .map(({ name }) => name)
      .slice(0, 16)
      .join(', ');
    sections.add({ ...facts, value }, values.offset, (leaf, source) => withRows(leaf, source, element, header));
  }
  if (values.hasMore())
    diagnostics.push({
      severity: 'warning',
      ...values.position,
      message: 'The file goes on after the rows that its header counts. The rest is not read.',
    });

  const { polygons, unseen, unread } = elements;
  polygons.materials = materials;
  const isCloud = polygons.sizes.length + polygons.lines.length + polygons.points.length === 0;
  const model = unseen && !isCloud ? undefined : modelOf(polygons, diagnostics);
  const cause = `${countOf(unseen?.count ?? 0, 'vertex has', 'vertices have')} a position that is not a finite number`;
  if (!model) throw new AssetError(`${cause}. Export the model again.`, unseen?.position);
  if (unseen) diagnostics.push({ severity: 'warning', ...unseen.position, message: `${cause}, and is not drawn.` });
  model.facts?.push(
    encodingFact(header),
    ...(unread.length > 0 ? [{ label: 'Not drawn', value: unread.slice(0, 8).join('; ') }] : []),
  );
  return model;
}

function withoutPause(steps: Generator<number, Model>): Model {
  for (let step = steps.next(); ; step = steps.next()) if (step.done) return step.value;
}

function decodeBytes(bytes: Uint8Array, context: DecodeContext): Model {
  const header = readHeader(bytes);
  return withoutPause(parse(bytes, header, materialsOf(header, context), new Sections(), context.diagnostics));
}

async function decode(input: FormatInput): Promise<Model> {
  const bytes = await readWhole(input.source);
  const header = readHeader(bytes);
  const materials = await withDependencies(input, (context) => materialsOf(header, context));
  const steps = parse(bytes, header, materials, new Sections(), input.diagnostics);
  for (let step = steps.next(); ; step = steps.next()) {
    if (step.done) return step.value;
    await checkpoint(input.task, step.value);
  }
}

async function peek(input: FormatInput): Promise<Description> {
  if (input.source.size <= EXACT_PEEK_BYTES) return describeModel(await decode(input));
  const header = readHeader(await readRange(input.source, 0, MAX_HEADER_BYTES));
  const [positions, faces] = [countIn(header, 'vertex'), countIn(header, 'face')];
  return {
    kind: 'mesh',
    summary: [faces > 0 && countOf(faces, 'face'), countOf(positions, 'vertex', 'vertices')]
      .filter(Boolean)
      .join(' · '),
    facts: [
      { label: 'Faces', value: formatCount(faces) },
      { label: 'Vertices', value: formatCount(positions) },
      encodingFact(header),
    ],
    data: { positions, faces },
  };
}

export const reader: FormatReader = {
  decodeBytes,
  decode,
  peek,
  records: ({ source }) =>
    sectionTree('PLY', source, (bytes, sections) => withoutPause(parse(bytes, readHeader(bytes), [], sections, []))),
};
