import { countOf, formatCount } from '../../asset/description';
import { type Grid, type Terrain, tileName } from '../terrain/terrain';
import type { EditedTerrain } from './applyPlanes';

export interface PlaneChange {
  plane: string;
  /** "12 of 5,329 cells changed", "added", ... */
  change: string;
}

type Plane = Grid<Uint8Array | Float32Array> | undefined;

function cellChange(plane: string, before: Plane, after: Plane): PlaneChange[] {
  if (!after) return [];
  if (before?.cells.length !== after.cells.length) return [{ plane, change: 'created' }];
  let count = 0;
  for (let cell = 0; cell < after.cells.length; cell++) if (!Object.is(before.cells[cell], after.cells[cell])) count++;
  return count > 0
    ? [{ plane, change: `${formatCount(count)} of ${countOf(after.cells.length, 'cell')} changed` }]
    : [];
}

/** How the result differs from the original, plane by plane. */
export function listChanges(original: Terrain, { terrain, origins }: EditedTerrain): PlaneChange[] {
  const kept = origins.filter((origin) => origin !== undefined);
  const isReordered = original.layers
    .filter((layer) => kept.includes(layer))
    .some((layer, index) => layer !== kept[index]);
  return [
    ...cellChange('height', original.heights, terrain.heights),
    ...cellChange('flags', original.flags, terrain.flags),
    ...cellChange('ramp mask', original.rampMask, terrain.rampMask),
    ...cellChange('river', original.river, terrain.river),
    ...cellChange('passability', original.passability, terrain.passability),
    ...terrain.layers.flatMap(({ path, weights }, index) => {
      const [origin, plane] = [origins[index], `layer ${tileName(path)}`];
      if (!origin) return [{ plane, change: 'added' }];
      const retiled = origin.path === path ? [] : [{ plane, change: `replaces ${tileName(origin.path)}` }];
      return [...retiled, ...cellChange(plane, origin.weights, weights)];
    }),
    ...original.layers
      .filter((layer) => !kept.includes(layer))
      .map(({ path }) => ({ plane: `layer ${tileName(path)}`, change: 'removed' })),
    ...(isReordered ? [{ plane: 'layers', change: 'reordered' }] : []),
  ];
}
