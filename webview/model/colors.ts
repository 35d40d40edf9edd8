import type { DefectLines } from '../../src/viewers/model/messages';

/** For x, y and z. These and the next read on dark and on light backgrounds. */
export const AXIS_COLORS = ['#e5484d', '#46a758', '#3e8bff'];

export const DEFECTS: Record<keyof DefectLines, { label: string; color: string }> = {
  degenerateTriangles: { label: 'Degenerate triangles', color: '#e93dd5' },
  openEdges: { label: 'Open edges', color: '#00b4e6' },
  nonManifoldEdges: { label: 'Non-manifold edges', color: '#ff3030' },
};

export const HIGHLIGHT_COLOR = '#ffc400';
