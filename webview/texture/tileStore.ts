import type { Tile } from '../../src/viewers/texture/messages';
import { unpackArray } from '../scene/unpack';
import { isAbort } from '../shell/host';
import { call } from './calls';
import type { GpuTile, TileRenderer } from './renderer';
import type { PlannedTile } from './tilePlan';

/** Enough to keep the link busy, and few enough that a pan soon gets its turn. */
const PARALLEL_REQUESTS = 4;
/** For tiles that are out of sight. */
const SPARE_BYTES = 96 << 20;

interface Entry {
  gpu: GpuTile;
  hash: string;
  version: number;
}

/** The tiles on the GPU. Those of an earlier version stay on screen until their successors arrive. */
export class TileStore {
  /** Least recently wanted first. */
  private readonly entries = new Map<string, Entry>();
  /** Keys of this version that were asked for and have not arrived. Failures stay here, and are not asked again. */
  private readonly asked = new Set<string>();
  private stop = new AbortController();
  private running = 0;
  private version = -1;
  private wanted: PlannedTile[] = [];

  constructor(
    private readonly renderer: TileRenderer,
    private readonly onAnswer: () => void,
    private readonly onFailure: (error: unknown) => void,
  ) {}

  get isBusy(): boolean {
    return this.running > 0;
  }

  get(key: string): GpuTile | undefined {
    return this.entries.get(key)?.gpu;
  }

  /** The tiles that the view needs, most urgent first. */
  want(version: number, tiles: PlannedTile[]): void {
    this.wanted = tiles;
    if (version !== this.version) {
      this.cancel();
      this.version = version;
    }
    for (const { key } of tiles) {
      const entry = this.entries.get(key);
      if (entry && this.entries.delete(key)) this.entries.set(key, entry);
    }
    this.fetchMore();
    this.evict();
  }

  /** Takes a tile that came unasked. */
  add(key: string, { hash, pixels }: Tile, version: number): void {
    if (pixels && !this.entries.has(key)) this.entries.set(key, { gpu: this.renderer.upload(pixels), hash, version });
  }

  cancel(): void {
    this.stop.abort();
    this.stop = new AbortController();
    this.asked.clear();
    this.running = 0;
  }

  private fetchMore(): void {
    for (const tile of this.wanted) {
      if (this.running >= PARALLEL_REQUESTS) return;
      if (this.entries.get(tile.key)?.version !== this.version && !this.asked.has(tile.key)) void this.fetch(tile);
    }
  }

  private async fetch({ key, rect: _, ...address }: PlannedTile): Promise<void> {
    const { version, renderer } = this;
    const { signal } = this.stop;
    const known = this.entries.get(key);
    this.asked.add(key);
    this.running++;
    let tile: Tile | null = null;
    try {
      const request = { ...address, version, gpuFormats: renderer.blockFormats, knownHash: known?.hash };
      const packed = await call('tile', request, { signal });
      tile = packed && {
        ...packed,
        pixels: packed.pixels && { ...packed.pixels, data: await unpackArray(packed.pixels.data) },
      };
    } catch (error) {
      if (!isAbort(error)) this.onFailure(error);
    }
    if (signal.aborted) return;
    this.running--;
    const { pixels, firstRow } = tile ?? {};
    const isPatch = known && firstRow !== undefined;
    const gpu = !pixels ? known?.gpu : isPatch ? renderer.patch(known.gpu, pixels, firstRow) : renderer.upload(pixels);
    if (tile && gpu) {
      if (known && known.gpu !== gpu) renderer.release(known.gpu);
      this.entries.set(key, { gpu, hash: tile.hash, version });
      this.asked.delete(key);
    }
    this.fetchMore();
    // A new version of what is on screen appears all at once.
    if (!known || !this.isBusy) this.onAnswer();
  }

  private evict(): void {
    const inUse = new Set([...this.wanted.map(({ key }) => key), ...this.asked]);
    let spare = 0;
    for (const [key, { gpu, version }] of [...this.entries].reverse()) {
      if (inUse.has(key)) continue;
      spare += gpu.byteLength;
      if (version === this.version && spare <= SPARE_BYTES) continue;
      this.renderer.release(gpu);
      this.entries.delete(key);
    }
  }
}
