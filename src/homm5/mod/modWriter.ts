// Writes files into the user's mod, all or none. What belongs to the game goes there too, as an override.
import { dirname } from 'pathe';
import { AssetError, type Diagnostic } from '../../asset/diagnostics';
import type { OpenContext } from '../../asset/format';
import { openAsset, type Opened, reportOf } from '../../catalog/open';
import { digestOf } from '../../io/digest';
import { type FileSystem, holdsBytes, readFile, writeTogether } from '../../io/fileSystem';
import { memoised } from '../../io/memoised';
import { childOf, isInside, routeBelow } from '../../io/paths';
import { textLayout } from '../../io/text';
import { FolderListing } from '../../io/folderListing';
import type { GameFile } from '../resolver/resolver';
import { defaultContent, type Schema } from '../xdb/schema';
import { indentOf, insertElements, lineEndOf, parseExactly, type Splice, spliced } from '../xdb/splice';
import { printDocument, printElement, type XmlContent, type XmlFields } from '../xdb/write';
import { child, parseXml, visitElements } from '../xdb/xml';
import { keepBackup } from './backup';
import { belongsToGame } from './modRoots';
import { type EarlierImport, record } from './records';

export interface Written {
  /** The .dds or the Model document. */
  output: string;
  /** What it is now, in a line. */
  summary?: string;
  /** Every file that is new or changed. */
  files: string[];
  backups: string[];
  diagnostics: Diagnostic[];
}

/** Gives some children of the element at the offset `from` new contents. The rest of the text stays as it is. */
export function withFields(text: string, from: number, fields: XmlFields): string {
  let parent = parseXml(text).root;
  visitElements(parent, (element) => element.from === from && (parent = element));
  const splices: Splice[] = [];
  const added: [string, XmlContent][] = [];
  for (const [name, content] of Object.entries(fields)) {
    const old = child(parent, name);
    if (content === undefined) continue;
    if (old) splices.push({ ...old, text: printElement(name, content, indentOf(text, old), lineEndOf(text)) });
    else added.push([name, content]);
  }
  return spliced(text, added.length > 0 ? [...splices, insertElements(text, parent, added)] : splices);
}

export class ModWriter {
  readonly diagnostics: Diagnostic[] = [];
  schema?: Schema;
  earlier?: EarlierImport;
  private readonly files: FileSystem;
  private readonly contents = new Map<string, Uint8Array>();
  /** Nothing is written before the commit, so a folder is listed once for all of its files. */
  private readonly listingOf = memoised(async (folder) => new FolderListing(await this.files.list(folder)));

  /** @param root The data root that new files and overrides go into. */
  constructor(
    private readonly context: OpenContext,
    readonly root: string,
  ) {
    this.files = context.files;
  }

  /** With the folders that exist spelt as they are, so that no `bin` appears beside a `Bin`. */
  async fileInRoot(gamePath: string): Promise<GameFile> {
    let path = this.root;
    for (const step of gamePath.split('/')) path = childOf(path, (await this.listingOf(path)).spell(step) ?? step);
    if (gamePath.startsWith('../'))
      throw new AssetError('This lies outside the mod, so nothing is written there.', { file: path });
    return { path, gamePath };
  }

  /** Where a new version of the file goes. */
  async placeOf(file: GameFile): Promise<GameFile> {
    const isOutside = file.gamePath.startsWith('../');
    return isOutside || (await belongsToGame(file.path, this.context, this.root))
      ? this.fileInRoot(file.gamePath)
      : file;
  }

  add({ path }: GameFile, bytes: Uint8Array): void {
    this.contents.set(path, bytes);
  }

  /** The game's default document where its types are known. It reads one that leaves the rest out too. */
  async addDocument(file: GameFile, type: string, fields: XmlFields): Promise<void> {
    // A reimport keeps what the user has set in the other fields.
    if (this.madeBefore.has(file.path) && (await this.files.stat(file.path)))
      return this.addChanged(file, file, (text) => withFields(text, parseXml(text).root.from, fields));
    const known = this.schema?.classes.get(type);
    const set = Object.entries(fields).filter(([, value]) => value !== undefined);
    this.add(
      file,
      Buffer.from(printDocument(type, { ...(known && defaultContent(known)), ...Object.fromEntries(set) })),
    );
  }

  /** Adds the document at `from`, as `change` leaves it, at `to`. */
  async addChanged(from: GameFile, to: GameFile, change: (text: string) => string): Promise<void> {
    const bytes = await readFile(this.files, from.path);
    const { encoding, start } = textLayout(bytes);
    const mark = bytes.subarray(0, encoding === 'utf-8' ? start : 0);
    const { text } = parseExactly(from.path, bytes.subarray(mark.length));
    const changed = change(text);
    if (changed !== text || to.gamePath !== from.gamePath) this.add(to, Buffer.concat([mark, Buffer.from(changed)]));
  }

  /** The files that are there with other contents, and that this source did not make. */
  async replaced(): Promise<string[]> {
    const paths: string[] = [];
    for (const [path, bytes] of this.contents)
      if (!this.madeBefore.has(path) && (await this.files.stat(path)) && !(await holdsBytes(this.files, path, bytes)))
        paths.push(path);
    return paths;
  }

  /** Writes the files, and then the .meta of `output`. */
  async commit(output: string, source: Opened, geometryPath?: string): Promise<Written> {
    const { files, madeBefore } = this;
    const written: Written = { output, files: [], backups: [], diagnostics: this.diagnostics };
    const changed: { path: string; bytes: Uint8Array }[] = [];
    for (const [path, bytes] of this.contents)
      if (!(await holdsBytes(files, path, bytes))) changed.push({ path, bytes });
    for (const { path } of changed) await this.refuseLinkedFolder(path);
    this.context.task.signal.throwIfAborted();
    for (const { path } of changed) {
      written.files.push(path);
      const old = (await files.stat(path)) && (await readFile(files, path));
      // What the same source made, and nobody has changed since, needs no backup.
      if (old && digestOf(old).sha256 !== madeBefore.get(path))
        written.backups.push(await keepBackup(files, path, old));
    }
    await writeTogether(files, changed);
    const made = new Map([
      ...madeBefore,
      ...[...this.contents].map(([path, bytes]) => [path, digestOf(bytes).sha256] as const),
    ]);
    written.diagnostics.push(...(await record(source, output, this.context, made, geometryPath)));
    return { ...written, summary: reportOf(await openAsset(output, this.context)).description?.summary };
  }

  private get madeBefore(): EarlierImport['made'] {
    return this.earlier?.isSameSource ? this.earlier.made : new Map();
  }

  /** A link in a mod may lead into the game's folder, or anywhere else. */
  private async refuseLinkedFolder(path: string): Promise<void> {
    const { files, root } = this;
    let folder = dirname(path);
    while (routeBelow(root, folder) && !(await files.stat(folder))) folder = dirname(folder);
    if (routeBelow(root, folder) && !isInside(await files.realPath(root), await files.realPath(folder)))
      throw new AssetError('This is a link that leads out of the mod, so nothing is written through it.', {
        file: folder,
      });
  }
}
