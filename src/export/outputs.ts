import { basename, dirname, join } from 'pathe';
import { AssetError } from '../asset/diagnostics';
import { formatWithId } from '../catalog/identify';
import type { Opened } from '../catalog/open';
import { META_EXTENSION, readMeta } from '../cook/meta';
import { holdsBytes, throughLink, type FileContent, type FileSystem, type StagedFile } from '../io/fileSystem';
import { foldName } from '../io/folderListing';
import { folderOf, follow, nameOf, withoutExtension } from '../io/paths';
import { nameKey } from './names';
import type { ExportRequest } from './targets';

const MAX_STEM_LENGTH = 80;

const haveOneStem = (a: string, b: string): boolean =>
  withoutExtension(a).toLowerCase() === withoutExtension(b).toLowerCase();

/** A cooked file does not open the files that it was cooked from, which its `.meta` names. Its source comes first. */
function cookedFrom(path: string): string[] {
  const { meta } = readMeta(path + META_EXTENSION);
  if (!meta) return [];
  const { source, dependencies = [], uses = [], usedBy } = meta;
  const routes = [source.path, ...dependencies.map((file) => file.path), ...uses.map((use) => use.source)];
  return routes.concat(usedBy ?? []).map((route) => follow(folderOf(path), route));
}

/** The files of one export. All are written in full before any of them takes its name. */
export class Outputs {
  private readonly staged = new Map<string, StagedFile>();
  /** The `nameKey` of each file that is beside the target, or that the source looks for there. */
  private taken?: Set<string>;

  /** @param inputs The source and every path that it looks at or was cooked from. */
  private constructor(
    readonly target: string,
    private readonly inputs: readonly string[],
    private readonly files: FileSystem,
  ) {}

  static async for(
    { target, force }: ExportRequest,
    { path: source, format, dependencies }: Opened,
    files: FileSystem,
  ): Promise<Outputs> {
    const refusal = (cause: string): AssetError => new AssetError(`${cause} Choose another name.`, { file: target });
    const existing = await files.stat(target);
    if (existing && existing.type !== 'file') throw refusal('This is not a regular file.');
    const realSource = await files.realPath(source).catch(() => source);
    const authored = [...new Set([source, realSource])].flatMap(cookedFrom);
    const inputs = [source, ...dependencies, ...authored];
    if (existing) {
      if ((await Promise.all(inputs.map((input) => files.isSameFile(target, input)))).includes(true))
        throw refusal('The export would replace a file that it is made from.');
      // A .meta whose source is gone, as after a renaming, tells no more than a missing one.
      const isSourceUnknown =
        formatWithId(format?.id)?.output?.isCookedOnly && !(authored.length > 0 && (await files.stat(authored[0])));
      if (isSourceUnknown && (haveOneStem(source, target) || haveOneStem(realSource, await throughLink(files, target))))
        throw refusal(`The export would replace a file that may be the source of ${basename(source)}.`);
      if (!force) throw refusal('This file exists already, and only --force replaces it.');
    }
    return new Outputs(target, inputs, files);
  }

  async addTarget(content: FileContent): Promise<void> {
    this.staged.set(this.target, await this.files.stage(await throughLink(this.files, this.target), content));
  }

  /**
   * Adds a file beside the target, and gives the name that it got. A file that is there already is used if it has the
   * same bytes, and else the new one gets a number, as it does where both would cook to one output. The name has
   * nothing that OBJ readers trip over.
   */
  async addBeside(stem: string, extension: string, bytes: Uint8Array): Promise<string> {
    const plain = [...stem.replace(/^[-.]|[^\p{L}\p{N}._-]/gu, '_')].slice(0, MAX_STEM_LENGTH).join('');
    const taken = (this.taken ??= await this.takenNames());
    for (let number = 1; ; number++) {
      const path = join(dirname(this.target), `${plain}${number > 1 ? `-${number}` : ''}${extension}`);
      const isSame = await holdsBytes(this.files, path, bytes);
      if (!isSame && taken.has(nameKey(basename(path)))) continue;
      if (!isSame) this.staged.set(path, await this.files.stage(path, bytes));
      taken.add(nameKey(basename(path)));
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

  /** Only an export with files beside its target needs the folder's listing. */
  private async takenNames(): Promise<Set<string>> {
    const folder = folderOf(this.target);
    const wanted = [this.target, ...this.inputs].filter((path) => foldName(folderOf(path)) === foldName(folder));
    const present = (await this.files.list(folder)).map(({ name }) => name);
    return new Set([...wanted.map(nameOf), ...present].map(nameKey));
  }
}
