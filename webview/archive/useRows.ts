import { useCallback, useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { type ArchiveRow, type RowPage, type RowQuery, ROWS_PER_PAGE } from '../../src/viewers/archive/messages';
import { loadState, saveState } from '../shell/savedState';
import { call } from './calls';

const SELECTED_KEY = 'selectedKey';

/** The answer to one query, whose pages are fetched as they come into sight. */
interface Listing extends Omit<RowPage, 'rows'> {
  query: RowQuery;
  /** Empty while a page is on its way. */
  pages: Map<number, ArchiveRow[]>;
}

export interface Rows {
  listing?: Listing;
  /** Undefined until its page arrives. */
  rowAt(index: number): ArchiveRow | undefined;
  /** The selection stays with its row when the rows above it come or go. */
  selected?: number;
  /** While a new query is under way, the index is one of its rows. */
  select(index: number | undefined): void;
  /** Asks again, as after a change of the file. It resolves when the rows are there. */
  refresh(): Promise<void>;
}

/** The rows on screen stay until those of the next query have arrived, so nothing flashes. */
export function useRows(query: RowQuery): Rows {
  const [listing, setListing] = useState<Listing>();
  const [, redraw] = useState({});
  const [chosen, setChosen] = useState<number>();
  const live = useRef({ query, request: Promise.resolve(), requestCount: 0, pageInSight: 0 }).current;

  const refresh = useCallback((): Promise<void> => {
    const { query, pageInSight } = live;
    const number = ++live.requestCount;
    const wanted = [pageInSight, ...(pageInSight > 0 ? [pageInSight - 1] : [])];
    const fetchAll = async (): Promise<void> => {
      const key = loadState<string>(SELECTED_KEY);
      const [index, ...pages] = await Promise.all([
        key === undefined ? undefined : call('indexOf', { ...query, key }),
        ...wanted.map((page) => call('rows', { ...query, page })),
      ]);
      if (number !== live.requestCount) return live.request;
      if (key !== loadState(SELECTED_KEY)) return fetchAll();
      if (key !== undefined) setChosen(index ?? undefined);
      setListing({ ...pages[0], query, pages: new Map(pages.map(({ rows }, at) => [wanted[at], rows])) });
    };
    return (live.request = fetchAll());
  }, [live]);

  // A failure here is the file's, which the next load reports.
  useEffect(() => {
    if (live.query === query) return;
    live.query = query;
    refresh().catch(() => undefined);
  }, [live, query, refresh]);
  useEffect(() => {
    if (listing?.isIndexing)
      call('untilIndexed', undefined)
        .then(refresh)
        .catch(() => undefined);
  }, [listing, refresh]);

  const rowAt = (index: number): ArchiveRow | undefined => {
    const page = (live.pageInSight = Math.floor(index / ROWS_PER_PAGE));
    if (listing && !listing.pages.has(page)) {
      listing.pages.set(page, []);
      call('rows', { ...listing.query, page }).then(
        ({ rows }) => {
          listing.pages.set(page, rows);
          redraw({});
        },
        // The next drawing asks again.
        () => listing.pages.delete(page),
      );
    }
    return listing?.pages.get(page)?.at(index % ROWS_PER_PAGE);
  };

  const selected = chosen !== undefined && listing && chosen < listing.total ? chosen : undefined;
  const selectedKey = selected !== undefined && listing?.query === query ? rowAt(selected)?.key : undefined;
  useLayoutEffect(() => {
    if (selectedKey !== undefined && selectedKey !== loadState(SELECTED_KEY)) saveState(SELECTED_KEY, selectedKey);
  });
  const select = (index: number | undefined): void => {
    saveState(SELECTED_KEY, undefined);
    setChosen(index);
    redraw({});
  };
  return { listing, rowAt, selected, select, refresh };
}
