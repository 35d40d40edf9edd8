import { basename, dirname, join } from 'pathe';
import { AssetError } from '../asset/diagnostics';
import { disk, type FileContent, readOnDisk, type StagedFile, stageFile, statOnDisk } from '../io/disk';

const MAX_STEM_LENGTH = 80;

/** The files of one export. All are written in full before any of them takes its name. */
export class Outputs {
  private readonly staged = new Map<string, StagedFile>();
  /** In lower case: two names that differ only in case are one file on Windows and macOS. */
  private readonly reserved: Set<string>;

  /** @param inputs The source and every path that it looks at. */
  private constructor(
    readonly target: string,
    inputs: readonly string[],
  ) {
    this.reserved = new Set([target, ...inputs].map((path) => path.toLowerCase()));
  }

  static async for(target: string, inputs: readonly string[]): Promise<Outputs> {
    const existing = statOnDisk(target);
    if (existing && existing.type !== 'file')
      throw new AssetError('This is not a regular file. Choose another name for the export.', { file: target });
    if (existing) {
      const realPaths = await Promise.all(inputs.map((path) => disk.realPath(path).catch(() => path)));
      if (realPaths.includes(await disk.realPath(target)))
        throw new AssetError('The export would replace a file that it is made from. Choose another name.', {
          file: target,
        });
    }
    return new Outputs(target, inputs);
  }

  async addTarget(content: FileContent): Promise<void> {
    this.staged.set(this.target, await stageFile(this.target, content));
  }

  /**
   * Adds a file beside the target, and gives the name that it got. A file that is there already is used if it has the
   * same bytes, and else left alone: the new one gets a number. The name has nothing that OBJ readers trip over.
   */
  async addBeside(stem: string, extension: string, bytes: Uint8Array): Promise<string> {
    const plain = [...stem.replace(/^[-.]|[^\p{L}\p{N}._-]/gu, '_')].slice(0, MAX_STEM_LENGTH).join('');
    for (let number = 1; ; number++) {
      const path = join(dirname(this.target), `${plain}${number > 1 ? `-${number}` : ''}${extension}`);
      const existing = statOnDisk(path);
      const isSame =
        existing?.type === 'file' && existing.size === bytes.length && Buffer.compare(readOnDisk(path), bytes) === 0;
      if (!isSame && (existing || this.reserved.has(path.toLowerCase()))) continue;
      if (!isSame) this.staged.set(path, await stageFile(path, bytes));
      this.reserved.add(path.toLowerCase());
      return basename(path);
    }
  }

  /** Gives the paths that were written. */
  commit(): string[] {
    for (const file of this.staged.values()) file.commit();
    return [...this.staged.keys()];
  }

  /** Removes whatever was not committed. */
  discard(): void {
    for (const file of this.staged.values()) file.discard();
  }
}
