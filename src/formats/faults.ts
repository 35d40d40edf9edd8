// What the model formats say about a file that is damaged or too large, or that holds more than they can.
import { countOf, formatCount } from '../asset/description';
import { AssetError, type Diagnostic, type Position, type Severity } from '../asset/diagnostics';
import { MAX_MODEL_TRIANGLES, MAX_MODEL_VERTICES, type Model } from '../asset/model';

const LISTED_PER_KIND = 10;
const QUOTED_CHARACTERS = 80;

export function quoted(text: string): string {
  return `“${text.length > QUOTED_CHARACTERS ? `${text.slice(0, QUOTED_CHARACTERS)}…` : text}”`.toWellFormed();
}

/** Lists the first few faults of each kind and counts the rest. */
export class FaultLog {
  private readonly kinds = new Map<string, { listed: Diagnostic[]; more: number }>();

  /** @param message A function, because a file may have millions of faults that are never put into words. */
  add(kind: string, severity: Severity, line: number | undefined, message: () => string, file?: string): void {
    let faults = this.kinds.get(kind);
    if (!faults) this.kinds.set(kind, (faults = { listed: [], more: 0 }));
    if (faults.listed.length === LISTED_PER_KIND) faults.more++;
    else faults.listed.push({ severity, message: message(), line, ...(file === undefined ? {} : { file }) });
  }

  /** Errors first, then by line. */
  diagnostics(): Diagnostic[] {
    const all = [...this.kinds.values()].flatMap(({ listed, more }) =>
      listed.map((fault, index) =>
        more > 0 && index === listed.length - 1
          ? { ...fault, message: `${fault.message} It has ${formatCount(more)} more like this.` }
          : fault,
      ),
    );
    const rank = ({ severity }: Diagnostic): number => (severity === 'error' ? 0 : 1);
    return all.sort((a, b) => rank(a) - rank(b) || (a.line ?? 0) - (b.line ?? 0));
  }
}

/** @param primitiveCount Triangles, lines and points together. */
export function checkModelSize(vertexCount: number, primitiveCount: number, position: Position): void {
  if (vertexCount <= MAX_MODEL_VERTICES && primitiveCount <= MAX_MODEL_TRIANGLES) return;
  const [limit, what] =
    vertexCount > MAX_MODEL_VERTICES
      ? [MAX_MODEL_VERTICES, 'vertices']
      : [MAX_MODEL_TRIANGLES, 'triangles, lines and points'];
  throw new AssetError(
    `The model has more than the limit of ${formatCount(limit)} ${what}. Split it into several files.`,
    position,
  );
}

/** For a writer whose format cannot move. */
export function motionLeftOut({ skeleton = [], clips = [] }: Model, format: string): Diagnostic[] {
  if (skeleton.length + clips.length === 0) return [];
  const what = [skeleton.length && countOf(skeleton.length, 'bone'), clips.length && countOf(clips.length, 'clip')]
    .filter(Boolean)
    .join(' and ');
  return [
    {
      severity: 'warning',
      message: `${format} holds no animation, so this leaves out ${what}. An export as GLB keeps them.`,
    },
  ];
}
