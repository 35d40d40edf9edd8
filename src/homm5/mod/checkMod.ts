// Goes through whole folders and archives.
import { countOf } from '../../asset/description';
import { AssetError, type Diagnostic, toDiagnostic } from '../../asset/diagnostics';
import type { OpenContext } from '../../asset/format';
import { openArchive } from '../../formats/zip/archiveIndex';
import { hasArchiveName } from '../../formats/zip/archiveNames';
import { readRange } from '../../io/byteSource';
import { type FileSystem, withSource } from '../../io/fileSystem';
import { foldName } from '../../io/folderListing';
import { childOf, isSkippedName, routeBelow } from '../../io/paths';
import { paceOf } from '../../io/task';
import { rootsAt } from '../resolver/dataRoots';
import { listedRootsIn } from '../resolver/listedRoots';
import type { Mount } from '../resolver/mounts';
import { type GameFile, Resolver, resolverInput } from '../resolver/resolver';
import { NO_SCHEMA, type Schema, SCHEMA_NAME, schemaOf } from '../xdb/schema';
import { parseXml, readXmlText } from '../xdb/xml';
import { Checker, type Finding } from './checker';
import { gameTextFault, isGameText } from './gameText';
import { hasDocumentName } from '../xdb/documentName';

export interface CheckedFile extends GameFile {
  findings: Finding[];
  /** The game paths that it refers to, in lower case, each between line feeds. */
  targets: string;
}

export interface Override extends GameFile {
  /** The game's copy. */
  original: string;
}

export interface Roots {
  /** In the order in which they are searched. */
  roots: string[];
  /** A helio.json gives that order. Otherwise a file's own root comes first. */
  isOrdered: boolean;
}

export interface CheckRequest {
  paths: string[];
  /** Of the whole check that this one brings up to date. Its paths may then be of any kind, or gone. */
  earlier?: Roots;
}

export interface CheckResult extends Roots {
  /** The documents, and the other files that have findings. */
  files: CheckedFile[];
  documentCount: number;
  overrides: Override[];
  /** What kept the check from being whole. */
  notes: Diagnostic[];
}

/** Hidden folders are passed over, and links to folders, which may lead in a circle. */
async function filesBelow(files: FileSystem, top: string, notes: Diagnostic[]): Promise<string[]> {
  const [folders, found]: string[][] = [[top], []];
  for (const folder of folders) {
    const entries = await files
      .list(folder)
      .catch((error: unknown) => void notes.push({ ...toDiagnostic(error), file: folder }));
    for (const { name, type, isLink } of entries ?? []) {
      if (type === 'file') found.push(childOf(folder, name));
      if (type !== 'directory' || isSkippedName(name)) continue;
      if (isLink)
        notes.push({
          severity: 'warning',
          file: childOf(folder, name),
          message: 'This link is not followed. Name it to check it.',
        });
      else folders.push(childOf(folder, name));
    }
  }
  return found;
}

/** The roots of all that is checked, in the order in which they are searched, and the files to check in each. */
class Scope {
  readonly mounts = new Map<string, Mount>();
  readonly chosen = new Map<string, GameFile[]>();
  /** The roots of which every file is known. */
  readonly listedFiles = new Map<string, Map<string, string>>();
  readonly notes: Diagnostic[] = [];
  isOrdered = false;
  private readonly seen = new Set<string>();

  constructor(private readonly context: OpenContext) {}

  async add(path: string): Promise<void> {
    const { files } = this.context;
    const type = (await files.stat(path))?.type;
    if (!type) throw new AssetError('There is no such file or folder.', { file: path });
    const isTree = type === 'directory' || hasArchiveName(path);
    if (!isTree && !/\.(xdb|txt)$/i.test(path))
      throw new AssetError('Name a folder, an archive, an .xdb or a .txt.', { file: path });
    const input = { ...resolverInput(isTree ? childOf(path, '_') : path, this.context), diagnostics: this.notes };
    const resolver = await Resolver.for(input);
    const [own] = resolver.ownMounts;
    const { archive } = own;
    if (archive?.directory.fault) this.notes.push({ ...archive.directory.fault, file: archive.path });
    const listed = isTree ? await listedRootsIn(files, path).catch(() => undefined) : undefined;
    this.isOrdered ||= listed !== undefined || resolver.hasListedRoots;
    const below = listed ?? (isTree ? await rootsAt(files, path, own.root) : []);
    const mounts = [...below.map((root) => ({ root, archive })), ...(await resolver.modMounts())];
    for (const mount of mounts) if (!this.mounts.has(mount.root)) this.mounts.set(mount.root, mount);

    const found = isTree ? await filesBelow(files, path, this.notes) : [path];
    this.choose(found, [own.root, ...below], path);

    // Archives beside a mod's sources are made from them, and would repeat every finding.
    const archives = isTree ? found.filter(hasArchiveName) : [];
    if (!found.some(hasDocumentName)) for (const inner of archives) await this.addArchive(inner);
    else if (archives.length > 0)
      this.notes.push({
        severity: 'info',
        file: path,
        message: `${countOf(archives.length, 'archive')} beside the loose documents went unchecked. Name one to check it.`,
      });
  }

  async addAgain(paths: string[], { roots, isOrdered }: Roots): Promise<void> {
    const { files } = this.context;
    this.isOrdered = isOrdered;
    for (const root of roots) this.mounts.set(root, { root });
    for (const path of paths) {
      const type = (await files.stat(path))?.type;
      if (type) this.choose(type === 'directory' ? await filesBelow(files, path, this.notes) : [path], roots, path);
    }
  }

  /** @param found All the files at or below `top`. */
  private choose(found: string[], roots: string[], top: string): void {
    const innermostFirst = roots.toSorted((a, b) => b.length - a.length);
    for (const path of found) {
      const root = innermostFirst.find((candidate) => routeBelow(candidate, path));
      if (root === undefined || this.seen.size === this.seen.add(path).size) continue;
      const file = { path, gamePath: routeBelow(root, path)! };
      if (!this.chosen.get(root)?.push(file)) this.chosen.set(root, [file]);
      if (routeBelow(top, root) === undefined) continue;
      if (!this.listedFiles.has(root)) this.listedFiles.set(root, new Map());
      this.listedFiles.get(root)?.set(foldName(file.gamePath), path);
    }
  }

  private async addArchive(path: string): Promise<void> {
    await openArchive(this.context.files, path).then(
      () => this.add(path),
      (error: unknown) => this.notes.push({ ...toDiagnostic(error), file: path }),
    );
  }
}

export async function checkMod({ paths, earlier }: CheckRequest, context: OpenContext): Promise<CheckResult> {
  const { files, gameData } = context;
  const scope = new Scope(context);
  if (earlier) await scope.addAgain(paths, earlier);
  else for (const path of paths) await scope.add(path);
  const { notes, listedFiles, chosen } = scope;
  const mounts = [...scope.mounts.values()];
  const input = { ...resolverInput(childOf(mounts[0].root, '_'), context), diagnostics: notes, listedFiles };
  const result: CheckResult = {
    files: [],
    documentCount: 0,
    overrides: [],
    roots: [...scope.mounts.keys()],
    isOrdered: scope.isOrdered,
    notes,
  };
  const [checker, pace] = [new Checker(), paceOf(context.task)];
  const total = [...chosen.values()].reduce((sum, { length }) => sum + length, 0);

  const checkFile = async (file: GameFile, resolver: Resolver, schema?: Schema): Promise<CheckedFile | undefined> => {
    if (hasDocumentName(file.path)) {
      result.documentCount++;
      const tree = parseXml(await withSource(files, file.path, readXmlText));
      const { findings, targets } = await checker.check(tree, file, resolver, schema);
      return { ...file, findings, targets: `\n${targets.join('\n')}\n` };
    }
    if (!isGameText(file.gamePath)) return undefined;
    const message = gameTextFault(
      file.gamePath,
      await withSource(files, file.path, (source) => readRange(source, 0, 4)),
    );
    return message ? { ...file, findings: [{ severity: 'warning', line: 1, message }], targets: '' } : undefined;
  };

  let done = 0;
  let lacksSchema = false;
  for (const [root, members] of chosen) {
    const resolver = Resolver.inRoots(
      input,
      scope.isOrdered ? mounts : [...new Set([scope.mounts.get(root)!, ...mounts])],
    );
    const schema = await schemaOf(resolver);
    lacksSchema ||= !(await resolver.find(`/${SCHEMA_NAME}`));
    for (const file of members) {
      await pace(done++ / total, file.gamePath);
      const checked = await checkFile(file, resolver, schema).catch((error: unknown): CheckedFile => ({
        ...file,
        findings: [{ line: 1, ...toDiagnostic(error) }],
        targets: '',
      }));
      if (checked) result.files.push(checked);
      // The mod's own archive may be installed, and is no part of the game.
      const copies = gameData.length > 0 ? await resolver.gameCopies(file.gamePath) : [];
      const original = copies.find((copy) => !/\/usermods\/[^/]+$/i.test(copy.root))?.path;
      if (original !== undefined) result.overrides.push({ ...file, original });
    }
  }
  await checker.finish(files);
  for (const { findings } of result.files) findings.sort((a, b) => (a.line ?? 0) - (b.line ?? 0));
  if (lacksSchema) notes.push({ severity: 'info', needsGameData: true, message: NO_SCHEMA });
  if (gameData.length === 0)
    notes.push({
      severity: 'info',
      needsGameData: true,
      message: 'No game folder is set, so references that lead nowhere are not reported.',
    });
  result.notes = [...new Map(notes.map((note) => [`${note.file} ${note.message}`, note])).values()];
  return result;
}
