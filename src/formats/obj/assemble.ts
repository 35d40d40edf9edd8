import { type Fact, formatCount } from '../../asset/description';
import { AssetError, type Diagnostic } from '../../asset/diagnostics';
import type { Model, ModelPart, Primitive } from '../../asset/model';
import { boundsOf } from '../../mesh/bounds';
import { CORNERS } from '../../mesh/draw/layout';
import { pointCloudOf } from '../../mesh/vertices';
import { vertexArrays } from './attributes';
import type { ObjContents } from './contents';
import { quoted } from '../faults';
import { dropBadPrimitives, type Renumbering, settleIndices } from './indices';
import type { ObjMaterials } from './materials';

const PRIMITIVES = Object.keys(CORNERS) as Primitive[];

function whyEmpty({ firstUnknown, positionCount, faults }: ObjContents): AssetError {
  const [first] = faults.diagnostics();
  if (positionCount === 0 && firstUnknown) {
    const message = `This is text, but not a Wavefront OBJ model: it has no “v” line, and it reads ${quoted(firstUnknown.name)}.`;
    return new AssetError(message, { line: firstUnknown.line });
  }
  if (first?.severity === 'error') return new AssetError(first.message, { line: first.line });
  return new AssetError('The file has no geometry: there is no “v” line. Was anything selected when it was exported?');
}

function smoothingGroupsOf({ smoothing, triangles }: ObjContents, renumber: Renumbering): Uint32Array | undefined {
  if (smoothing.length === 0) return undefined;
  const { data, length } = smoothing;
  const groups = new Uint32Array(triangles.length / 3);
  for (let at = 0; at < length; at += 2) {
    groups.fill(data[at + 1], renumber(data[at]), at + 2 < length ? renumber(data[at + 2]) : groups.length);
  }
  return groups;
}

function partsOf(
  contents: ObjContents,
  { indexOf }: ObjMaterials,
  renumber: Record<Primitive, Renumbering>,
): ModelPart[] {
  const parts: ModelPart[] = [];
  contents.sections.forEach((section, index, sections) => {
    const { object, group, material: name } = section;
    const material = indexOf(name);
    const next = sections.at(index + 1);
    for (const primitive of PRIMITIVES) {
      const width = CORNERS[primitive];
      const first = renumber[primitive](section[primitive] / width);
      const end = next ? renumber[primitive](next[primitive] / width) : contents[primitive].length / width;
      if (end === first) continue;
      const part: ModelPart = { object, group, material, primitive, first, count: end - first };
      if (material < 0 && name) part.missingMaterial = name.toWellFormed();
      parts.push(part);
    }
  });
  return parts;
}

/** The file's own counts, under the keys of `helio info --json`. */
function sourceCounts(contents: ObjContents): Record<string, number> {
  return {
    positions: contents.positionCount,
    texcoords: contents.uvCount,
    normals: contents.normalCount,
    faces: contents.faceCount,
    lineSegments: contents.lines.length / 2,
    points: contents.points.length,
  };
}

function factsOf(counts: Record<string, number>, { materials, colors }: Model): Fact[] {
  const rows: [string, number][] = [
    ['Positions', counts.positions],
    ['Texture coordinates', counts.texcoords],
    ['Normals', counts.normals],
    ['Faces', counts.faces],
    ['Line segments', counts.lineSegments],
    ['Points', counts.points],
    ['Materials', materials.length],
  ];
  const facts = rows.filter(([, count]) => count > 0).map(([label, count]) => ({ label, value: formatCount(count) }));
  return colors ? [...facts, { label: 'Vertex colours', value: 'yes' }] : facts;
}

/** Makes the model, using `contents` up. */
export function assembleModel(contents: ObjContents, found: ObjMaterials, diagnostics: Diagnostic[]): Model {
  const { drawnPositions } = settleIndices(contents);
  const bounds = boundsOf(contents.positions.subarray(0, contents.positionCount * 3));
  if (!bounds) throw whyEmpty(contents);
  diagnostics.unshift(...contents.faults.diagnostics());

  const counts = sourceCounts(contents);
  const arrays = vertexArrays(contents, bounds, drawnPositions);
  contents.correct(contents.positions, arrays.positionIndices, 1, diagnostics);
  const drop = (primitive: Primitive): Renumbering =>
    dropBadPrimitives(contents, contents[primitive], CORNERS[primitive]);
  const renumber = { triangles: drop('triangles'), lines: drop('lines'), points: drop('points') };
  const model: Model = {
    kind: 'mesh',
    upAxis: 'y',
    ...arrays,
    triangles: contents.triangles.unsigned(),
    lines: contents.lines.unsigned(),
    points: contents.points.unsigned(),
    continuesFace: contents.continuations(renumber.triangles),
    smoothingGroups: smoothingGroupsOf(contents, renumber.triangles),
    parts: partsOf(contents, found, renumber),
    materials: found.materials,
    bounds,
    data: counts,
  };
  model.facts = factsOf(counts, model);
  return model.parts.length === 0 ? pointCloudOf(model) : model;
}
