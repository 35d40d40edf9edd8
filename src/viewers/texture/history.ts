import { type Texture, writtenSamples } from '../../asset/texture';
import { bytesOf } from '../../io/rpc/arrays';

function hasSameLayout(a: Texture, b: Texture): boolean {
  return (
    (['width', 'height', 'pixelFormat', 'maxValue'] as const).every((key) => a[key] === b[key]) &&
    a.surfaces.flat().length === b.surfaces.flat().length
  );
}

/** Whether `later` is the same render: it has all that `earlier` has, and perhaps more rows. */
function continues(earlier: Texture, later: Texture): boolean {
  const rowCount = ({ finishedRows, height }: Texture): number => finishedRows?.count ?? height;
  if (!hasSameLayout(earlier, later) || rowCount(later) < rowCount(earlier)) return false;
  const others = later.surfaces.flat();
  return earlier.surfaces.flat().every((surface, index) => {
    // A pixel that was read while its last number was half written does not count.
    const end = earlier.hasOpenEnd && surface.data.length > 4 ? -4 : undefined;
    const [a, b] = [surface, others[index]].map((one) => bytesOf(writtenSamples(earlier, one).data.subarray(0, end)));
    return Buffer.compare(a, b) === 0;
  });
}

function drawnOver(texture: Texture, backdrop?: Texture): Texture {
  const { finishedRows, width, height } = texture;
  if (!finishedRows || !backdrop || !hasSameLayout(texture, backdrop)) return texture;
  const written = writtenSamples(texture, texture.surfaces[0][0]);
  const data = backdrop.surfaces[0][0].data.slice();
  data.set(written.data, written.start);
  return { ...texture, surfaces: [[{ width, height, data }]] };
}

/** Follows a file that is written again and again. */
export class RenderHistory {
  /** The latest version, with any rows that it lacks taken from `previous`. */
  current: Texture;
  /** The render before it, as far as it was seen before the writer began again. */
  previous?: Texture;

  constructor(private latest: Texture) {
    this.current = latest;
  }

  add(next: Texture): void {
    if (next === this.latest) return;
    // A render with no finished row must not push the real previous one out.
    if (!continues(this.latest, next) && this.latest.finishedRows?.count !== 0) this.previous = this.current;
    this.latest = next;
    this.current = drawnOver(next, this.previous);
  }
}
