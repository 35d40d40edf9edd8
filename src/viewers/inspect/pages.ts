// A long list of children is shown as ranges, and a very long one as ranges of ranges, so that no level is long.

const PAGE_ROWS = 100;
const MAX_LEVEL_ROWS = 2 * PAGE_ROWS;

/** Children from `start` up to, and not including, `end`. */
export interface Page {
  start: number;
  end: number;
}

/** The pages into which this one divides. None where its children are few enough to show. */
export function subpages({ start, end }: Page): Page[] {
  let step = 1;
  while (end - start > step * MAX_LEVEL_ROWS) step *= PAGE_ROWS;
  return Array.from({ length: step === 1 ? 0 : Math.ceil((end - start) / step) }, (_, index) => ({
    start: start + index * step,
    end: Math.min(end, start + (index + 1) * step),
  }));
}

/** The pages that lead from this one to a child, outermost first. */
export function pagesTo(index: number, page: Page): Page[] {
  const inner = subpages(page).find(({ end }) => index < end);
  return inner ? [inner, ...pagesTo(index, inner)] : [];
}
