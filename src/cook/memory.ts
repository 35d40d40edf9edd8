// Keeps a cook's memory bounded, however many threads it has and however well its sources are compressed.
import { totalmem } from 'node:os';
import { formatNamed } from '../catalog/identify';
import { peekReport } from '../catalog/open';
import { disk } from '../io/disk';
import { UNWATCHED_TASK } from '../io/task';
import type { CookJob } from './importJob';

const MAX_BUDGET_BYTES = 2e9;
/** A texture's cook holds its pixels, their mips and the output, at most. */
const COPIES_OF_A_TEXTURE = 2.5;
/** For a file whose header does not tell. */
const BYTES_PER_FILE_BYTE = 6;
/** An embedded image is not looked at beforehand, and is taken to be 4096 pixels a side. */
const EMBEDDED_BYTES = 4096 * 4096 * 4;

export const LARGE_JOB_BYTES = 300e6;

/** About the most memory that the job will take. */
export async function decodedBytesOf({ source, part, options }: CookJob, size: number): Promise<number> {
  if (part !== undefined) return size + EMBEDDED_BYTES * COPIES_OF_A_TEXTURE;
  if (formatNamed(source)?.kind !== 'texture') return size * BYTES_PER_FILE_BYTE;
  const { description } = await peekReport(source, { files: disk, task: UNWATCHED_TASK, gameData: [] });
  const { width, height, faces = 1, bytesPerPixel = 4 } = description?.data ?? {};
  if (typeof width !== 'number' || typeof height !== 'number') return size * BYTES_PER_FILE_BYTE;
  return size + width * height * Number(faces) * (options.cube ? 6 : 1) * Number(bytesPerPixel) * COPIES_OF_A_TEXTURE;
}

/** Runs jobs in the order that they come, as many at once as fit. One that is too large for that runs alone. */
export class MemoryBudget {
  private used = 0;
  private readonly waiting: { bytes: number; start: () => void }[] = [];

  constructor(private readonly limit = Math.min(MAX_BUDGET_BYTES, totalmem() / 2)) {}

  async spend<Result>(bytes: number, run: () => Promise<Result>): Promise<Result> {
    await new Promise<void>((start) => {
      this.waiting.push({ bytes, start });
      this.admit();
    });
    try {
      return await run();
    } finally {
      this.used -= bytes;
      this.admit();
    }
  }

  private admit(): void {
    while (this.waiting.length > 0 && (this.used < 1 || this.used + this.waiting[0].bytes <= this.limit)) {
      const [{ bytes, start }] = this.waiting.splice(0, 1);
      this.used += bytes;
      start();
    }
  }
}
