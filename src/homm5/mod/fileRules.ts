// Texture and Geometry documents repeat what their files hold, and the game trusts the documents.
import { countOf } from '../../asset/description';
import { toDiagnostic } from '../../asset/diagnostics';
import { type FileSystem, withSource } from '../../io/fileSystem';
import { nameOf } from '../../io/paths';
import { readContainerFile } from '../container/read';
import { type GeometryMesh, parseGeometry } from '../geometry/parse';
import { formatFloat } from '../xdb/write';
import { child, childItems, vectorOf, type XmlElement } from '../xdb/xml';
import type { Report } from './documentRules';
import { readDdsFacts } from './gameDds';

/** Of the largest side. Nearly all real documents are this close. */
const BOUNDS_TOLERANCE = 0.01;

async function checkTexture(files: FileSystem, texture: XmlElement, path: string, report: Report): Promise<void> {
  const { width, height, gameFormat } = await readDdsFacts(files, path);
  const compare = (name: string, actual: string | undefined, severity: 'warning' | 'info'): void => {
    const element = child(texture, name);
    if (element?.text && element.text !== '0' && actual !== undefined && element.text !== actual)
      report(severity, element, `${name} is ${element.text}, but ${nameOf(path)} has ${actual}.`);
  };
  compare('Width', String(width), 'warning');
  compare('Height', String(height), 'warning');
  // A wrong format is said to hide some models, but over a quarter of the textures of working mods have one.
  compare('Format', gameFormat, 'info');
}

function checkBounds(geometry: XmlElement, meshes: GeometryMesh[], report: Report): void {
  const [min, max] = [
    [Infinity, Infinity, Infinity],
    [-Infinity, -Infinity, -Infinity],
  ];
  for (const { positions } of meshes.flat()) {
    for (let at = 0; at < positions.count * 3; at++) {
      const value = positions.view.getFloat32(at * 4, true);
      min[at % 3] = Math.min(min[at % 3], value);
      max[at % 3] = Math.max(max[at % 3], value);
    }
  }
  const actual = {
    Size: max.map((high, axis) => high - min[axis]),
    Center: max.map((high, axis) => (high + min[axis]) / 2),
  };
  const tolerance = BOUNDS_TOLERANCE * Math.max(...actual.Size);
  for (const [name, values] of Object.entries(actual)) {
    const element = child(geometry, name);
    if (element && tolerance > 0 && vectorOf(element).some((value, axis) => Math.abs(value - values[axis]) > tolerance))
      report('warning', element, `${name} differs from the geometry file’s ${values.map(formatFloat).join(', ')}.`);
  }
}

async function checkGeometry(files: FileSystem, geometry: XmlElement, path: string, report: Report): Promise<void> {
  const meshes = parseGeometry(await withSource(files, path, readContainerFile));
  const count = child(geometry, 'NumMeshes');
  if (count?.text && Number(count.text) !== meshes.length)
    report(
      'warning',
      count,
      `NumMeshes is ${count.text}, but the geometry file has ${countOf(meshes.length, 'mesh', 'meshes')}.`,
    );
  const quantities = childItems(geometry, 'MaterialQuantities');
  const mesh = meshes.findIndex(({ length }, index) => Number(quantities.at(index)?.text) !== length);
  if (quantities.length > 0 && mesh >= 0) {
    const message = `MaterialQuantities gives mesh ${mesh} ${quantities.at(mesh)?.text || 'nothing'}, but it has ${countOf(meshes[mesh].length, 'group')} in the geometry file.`;
    report('warning', quantities.at(mesh) ?? child(geometry, 'MaterialQuantities')!, message);
  }
  checkBounds(geometry, meshes, report);
}

/** Undefined unless `link`, a child of `parent`, leads to a file that the parent describes. */
export function checkDescribedFile(
  files: FileSystem,
  parent: XmlElement | undefined,
  link: XmlElement,
  path: string,
  report: Report,
): Promise<void> | undefined {
  const isTexture = parent?.name === 'Texture' && link.name === 'DestName';
  if (!isTexture && !(parent?.name === 'Geometry' && link.name === 'uid')) return undefined;
  return (isTexture ? checkTexture : checkGeometry)(files, parent, path, report).catch((error: unknown) =>
    report('error', link, `${nameOf(path)} cannot be read. ${toDiagnostic(error).message}`),
  );
}
