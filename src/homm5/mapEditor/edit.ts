// One step of a map's history.
import { reversed, type TerrainChange } from '../brushes/draft';

/**
 * The descriptor is kept in parts, so that an edit parses and copies only its own: each child of `objects` by its number,
 * with the white space and comments before it, and `map` for all the rest. A deleted object's part stays, without it.
 */
export type Part = number | 'map' | 'tag';

export interface Span {
  part: Part;
  at: number;
  before: string;
  after: string;
}

export interface Edit {
  terrain?: TerrainChange;
  spans: Span[];
}

export function undoing({ terrain, spans }: Edit): Edit {
  return {
    terrain: terrain && reversed(terrain),
    spans: spans.map((span) => ({ ...span, before: span.after, after: span.before })),
  };
}
