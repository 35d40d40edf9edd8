import { type Texture, writtenSamples } from '../../asset/texture';
import { bytesOf } from '../../io/rpc/arrays';

function hasSameLayout(a: Texture, b: Texture): boolean {
  return (
    (['width', 'height', 'pixelFormat', 'maxValue'] as const).every((key) => a[key] === b[key]) &&
    a.surfaces.flat().length === b.surfaces.flat().length
  );
}

/** A file that was read while its very last number was half written looked complete, so that pixel is left out. */
function isSameRender(earlier: Texture, later: Texture): boolean {
  const samples = ({ surfaces, width, height }: Texture): Uint8Array[] =>
    surfaces.flat().map(({ data }) => bytesOf(earlier.hasOpenEnd && width * height > 1 ? data.subarray(0, -4) : data));
  const others = samples(later);
  return (
    hasSameLayout(earlier, later) && samples(earlier).every((bytes, at) => Buffer.compare(bytes, others[at]) === 0)
  );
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
  /** The last complete version before it. Until there is one, the version that the writer left when it began again. */
  previous?: Texture;
  private hasSeenComplete = false;

  constructor(private latest: Texture) {
    this.current = latest;
  }

  add(next: Texture): void {
    const { latest } = this;
    if (next === latest) return;
    if (!latest.finishedRows) {
      // One write is often reported twice, which must not push the real previous render out.
      if (next.finishedRows || !isSameRender(latest, next)) this.previous = latest;
      this.hasSeenComplete = true;
    } else if (!this.hasSeenComplete && next.finishedRows && next.finishedRows.count < latest.finishedRows.count) {
      this.previous = this.current;
    }
    this.latest = next;
    this.current = drawnOver(next, this.previous);
  }
}
