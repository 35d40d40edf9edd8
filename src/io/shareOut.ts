import { type SpareTask, spareThreads } from './spareThreads';

/** Threads start only for work whose first third takes longer, since they take as long again to be ready. */
const PATIENCE_MS = 15;

/** Work in pieces, each of which gives the same result here as on another thread. */
interface Work<Piece, Result> {
  task: SpareTask;
  /** A piece is a repeat if it was sent before, and no result has come. */
  doHere(piece: Piece, isRepeat: boolean): void;
  requestFor(piece: Piece): { data: ArrayBufferView };
  take(piece: Piece, result: Result): void;
}

/** Does the pieces in order, but for those that a spare thread has room for. It never waits. */
export function shareOut<Piece, Result>(pieces: readonly Piece[], work: Work<Piece, Result>): void {
  const sent = new Map<number, Piece>();
  const collect = (): void => {
    for (const { id, result } of spareThreads.results()) {
      const piece = sent.get(id);
      if (sent.delete(id)) work.take(piece!, result as Result);
    }
  };
  const start = performance.now();
  for (const [index, piece] of pieces.entries()) {
    if (3 * index < pieces.length && performance.now() - start > PATIENCE_MS) spareThreads.start();
    collect();
    if (index < pieces.length - 1 && spareThreads.haveRoom())
      sent.set(spareThreads.send(work.task, work.requestFor(piece)), piece);
    else work.doHere(piece, false);
  }
  // Doing the rest again takes no longer than waiting, and a thread that has died then loses nothing.
  for (const [id, piece] of [...sent].reverse()) {
    collect();
    if (sent.delete(id)) work.doHere(piece, true);
  }
}
