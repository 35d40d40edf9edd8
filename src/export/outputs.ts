import { basename, dirname, join } from 'pathe';
import { AssetError } from '../asset/diagnostics';
import type { Opened } from '../catalog/open';
import { disk, statOnDisk } from '../io/disk';
import { holdsBytes, throughLink, type FileContent, type StagedFile } from '../io/fileSystem';
import { withoutExtension } from '../io/paths';
import { cookedFrom } from './cookedFrom';

const MAX_STEM_LENGTH = 80;
const COOKED_FORMATS = new Set<string | undefined>(['htex', 'hmesh']);

const realPathOf = (path: string): Promise<string> => disk.realPath(path).catch(() => path);
const haveOneStem = (a: string, b: string): boolean =>
  withoutExtension(a).toLowerCase() === withoutExtension(b).toLowerCase();

/** The files of one export. All are written in full before any of them takes its name. */
export class Outputs {
  private readonly staged = new Map<string, StagedFile>();
  /** In lower case: two names that differ only in case are one file on Windows and macOS. */
  private readonly reserved: Set<string>;

  /** @param inputs The source and every path that it looks at or was cooked from. */
  private constructor(
    readonly target: string,
    inputs: readonly string[],
  ) {
    this.reserved = new Set([target, ...inputs].map((path) => path.toLowerCase()));
  }

  static async for(target: string, { path: source, format, dependencies }: Opened): Promise<Outputs> {
    const refusal = (cause: string): AssetError => new AssetError(`${cause} Choose another name.`, { file: target });
    const existing = statOnDisk(target);
    if (existing && existing.type !== 'file') throw refusal('This is not a regular file.');
    const realSource = await realPathOf(source);
    const authored = [...new Set([source, realSource])].flatMap(cookedFrom);
    const inputs = [source, ...dependencies, ...authored];
    if (existing) {
      if ((await Promise.all(inputs.map((input) => disk.isSameFile(target, input)))).includes(true))
        throw refusal('The export would replace a file that it is made from.');
      // A .meta whose source is gone, as after a renaming, tells no more than a missing one.
      const isSourceUnknown = COOKED_FORMATS.has(format?.id) && !(authored.length > 0 && statOnDisk(authored[0]));
      if (isSourceUnknown && (haveOneStem(source, target) || haveOneStem(realSource, await throughLink(disk, target))))
        throw refusal(`The export would replace a file that may be the source of ${basename(source)}.`);
    }
    return new Outputs(target, inputs);
  }

  async addTarget(content: FileContent): Promise<void> {
    this.staged.set(this.target, await disk.stage(await throughLink(disk, this.target), content));
  }

  /**
   * Adds a file beside the target, and gives the name that it got. A file that is there already is used if it has the
   * same bytes, and else left alone: the new one gets a number. The name has nothing that OBJ readers trip over.
   */
  async addBeside(stem: string, extension: string, bytes: Uint8Array): Promise<string> {
    const plain = [...stem.replace(/^[-.]|[^\p{L}\p{N}._-]/gu, '_')].slice(0, MAX_STEM_LENGTH).join('');
    for (let number = 1; ; number++) {
      const path = join(dirname(this.target), `${plain}${number > 1 ? `-${number}` : ''}${extension}`);
      const isSame = await holdsBytes(disk, path, bytes);
      if (!isSame && (statOnDisk(path) || this.reserved.has(path.toLowerCase()))) continue;
      if (!isSame) this.staged.set(path, await disk.stage(path, bytes));
      this.reserved.add(path.toLowerCase());
      return basename(path);
    }
  }

  /** Gives the paths that were written. */
  async commit(): Promise<string[]> {
    for (const file of this.staged.values()) await file.commit();
    return [...this.staged.keys()];
  }

  /** Removes whatever was not committed. */
  discard(): void {
    for (const file of this.staged.values()) file.discard();
  }
}
