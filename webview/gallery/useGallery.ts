// What the page knows of the folder: its list, the cook states that a filter needs, and the cards in sight.
import { LRUCache } from 'lru-cache';
import { useEffect, useLayoutEffect, useReducer, useRef, useState } from 'preact/hooks';
import { type Diagnostic, toDiagnostic } from '../../src/asset/diagnostics';
import type { Card, GalleryHostCalls, GalleryItem, GalleryJobs, Listing } from '../../src/viewers/gallery/messages';
import { callShell, viewerCaller } from '../shell/host';
import { useLoading } from '../shell/useLoading';

const call = viewerCaller<GalleryJobs & GalleryHostCalls>();

export const openItem = ({ route }: GalleryItem, isBeside: boolean): void => void call('openItem', { route, isBeside });

/** One is drawn while the other travels. */
const PARALLEL_CARDS = 2;
const STATES_IN_A_CALL = 200;
/** A view that changes again this soon is being scrolled faster than thumbnails can be looked at. */
const PASSING_MS = 150;
/** The watchers follow the view once it has rested this long. */
const REST_MS = 500;

export function useListing(): { listing?: Listing; failure?: Diagnostic } {
  const [state, setState] = useState<ReturnType<typeof useListing>>({});
  useLoading(async () => {
    await call('list', await call('cookFailures', undefined)).then(
      (listing) => setState({ listing }),
      (error: unknown) => setState((before) => ({ ...before, failure: toDiagnostic(error) })),
    );
  });
  return state;
}

/** They arrive in batches, and only once they are wanted, since every file that was cooked has to be hashed. */
export function useCookStates(
  listing: Listing | undefined,
  isWanted: boolean,
): { states: Map<string, string | null>; progress?: number } {
  const [state, setState] = useState<ReturnType<typeof useCookStates>>({ states: new Map() });
  useEffect(() => {
    if (!listing || !isWanted) return undefined;
    const stop = new AbortController();
    const fetchAll = async (): Promise<void> => {
      const { items } = listing;
      for (let done = 0; done < items.length;) {
        const routes = items.slice(done, (done += STATES_IN_A_CALL)).map(({ route }) => route);
        const found = await call('cookStates', routes, stop);
        const progress = done < items.length ? done / items.length : undefined;
        setState(({ states }) => {
          routes.forEach((route, index) => states.set(route, found[index]));
          return { states, progress };
        });
      }
    };
    void fetchAll();
    return () => stop.abort();
  }, [listing, isWanted]);
  return state;
}

/** True while `place` changes in quick succession. A single change is no rush, so it costs no delay. */
function useRush(place: unknown): boolean {
  const [isRushing, setRushing] = useState(false);
  const changedAtMs = useRef(-Infinity);
  useLayoutEffect(() => {
    if (performance.now() - changedAtMs.current < PASSING_MS) setRushing(true);
    changedAtMs.current = performance.now();
    const timer = setTimeout(() => setRushing(false), PASSING_MS);
    return () => clearTimeout(timer);
  }, [place]);
  return isRushing;
}

/** Fetches the cards of `routes`, in their order. A card of an earlier listing stays until its successor arrives. */
export function useCards(listing: Listing | undefined, routes: readonly string[]): (route: string) => Card | undefined {
  const [, redraw] = useReducer<number, void>((count) => count + 1, 0);
  const [store] = useState(() => ({
    cards: new LRUCache<string, { card: Card; listing?: Listing }>({ max: 1000 }),
    running: new Set<string>(),
  }));
  const { cards, running } = store;
  const missing = routes.filter((route) => cards.get(route)?.listing !== listing);
  const isRushing = useRush(routes.at(0));
  useLayoutEffect(() => {
    document.body.ariaBusy = String(missing.length > 0);
    if (isRushing) return;
    for (const route of missing.filter((one) => !running.has(one)).slice(0, PARALLEL_CARDS - running.size)) {
      running.add(route);
      void call('card', route)
        .catch((error: unknown): Card => ({
          summary: '',
          problem: { severity: 'error', message: toDiagnostic(error).message },
        }))
        .then((card) => {
          cards.set(route, { card, listing });
          running.delete(route);
          redraw();
        });
    }
  });

  const inSight = JSON.stringify(routes);
  const isComplete = missing.length === 0;
  useEffect(() => {
    const watch = async (): Promise<void> =>
      callShell('watchAlso', await call('watchList', JSON.parse(inSight) as string[]));
    const timer = setTimeout(() => void watch(), REST_MS);
    return () => clearTimeout(timer);
  }, [inSight, isComplete, listing]);
  return (route) => cards.get(route)?.card;
}
