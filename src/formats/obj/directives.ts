// The statements that are not geometry. They are few, so they are read as text.
import type { ObjContents, Section } from './contents';
import { quoted } from '../faults';
import { libraryNames, splitStatement } from './names';

const FREE_FORM = new Set(['curv', 'curv2', 'surf']);

/** The rest of the format: the settings of free-form geometry, and hints for renderers of its day. */
const IGNORED = new Set(
  `vp cstype deg bmat step parm trim hole scrv sp end con mg bevel c_interp d_interp lod maplib usemap shadow_obj
   trace_obj ctech stech call csh`.split(/\s+/),
);

function startSection(contents: ObjContents, names: Partial<Section>): void {
  const { sections, triangles, lines, points } = contents;
  const last = sections[sections.length - 1];
  const { object = last.object, group = last.group, material = last.material } = names;
  if (object === last.object && group === last.group && material === last.material) return;
  if (last.triangles === triangles.length && last.lines === lines.length && last.points === points.length)
    sections.pop();
  sections.push({ object, group, material, triangles: triangles.length, lines: lines.length, points: points.length });
}

/** `off` and 0 are flat. Other words, such as `on`, are one smooth group. */
function smoothingGroup(argument: string): number {
  const group = Number.parseInt(argument, 10);
  if (Number.isNaN(group)) return /^(off|null)?$/i.test(argument) ? 0 : 1;
  return group | 0;
}

export function applyDirective(contents: ObjContents, statement: string, line: number): void {
  const { keyword, argument: stored } = splitStatement(statement);
  const argument = keyword === 'usemtl' ? stored : stored.toWellFormed();
  switch (keyword) {
    case 'o':
      return startSection(contents, { object: argument, group: '' });
    case 'g':
      return startSection(contents, { group: argument });
    case 'usemtl':
      if (!contents.usedMaterials.has(argument)) contents.usedMaterials.set(argument, line);
      return startSection(contents, { material: argument });
    case 'mtllib':
      for (const name of libraryNames(argument)) contents.libraries.push({ name, line });
      return;
    case 's':
      contents.smoothing.push(contents.triangles.length / 3);
      return contents.smoothing.push(smoothingGroup(argument));
  }
  if (keyword === '' || IGNORED.has(keyword)) return;
  if (FREE_FORM.has(keyword)) {
    const message = 'Free-form curves and surfaces are not drawn. Export the model as polygons.';
    return contents.faults.add('free-form', 'warning', line, () => message);
  }
  contents.firstUnknown ??= { name: statement, line };
  contents.faults.add('unknown', 'warning', line, () => `${quoted(statement)} is not an OBJ statement and is skipped.`);
}
