// The archive viewer's rows: maps, then models, then every file as a tree, or as a flat list during a search.
import { setTimeout as delay } from 'node:timers/promises';
import type { ArchiveMember } from '../../asset/archive';
import type { AssetKind } from '../../asset/description';
import { claimsName } from '../../asset/format';
import { FORMATS } from '../../catalog/formats';
import { formatNamed } from '../../catalog/identify';
import type { ArchiveIndex } from '../../formats/zip/archiveIndex';
import { isSafeMemberName } from '../../formats/zip/archiveNames';
import type { FileSystem } from '../../io/fileSystem';
import { nameOf } from '../../io/paths';
import { type ArchiveRow, type RowKind, type RowPage, type RowQuery, ROWS_PER_PAGE } from './messages';

/** Up to these sizes a section, or the whole tree, starts open. */
const SHORT_SECTION_ROWS = 24;
const SMALL_ARCHIVE_FILES = 100;
/** A small archive's models arrive within this time, and so show with its first rows rather than push them down. */
const PATIENCE_MS = 100;

const folderOf = (name: string): string => name.slice(0, Math.max(0, name.lastIndexOf('/')));

/** A row that is not made until its page is asked for. */
type LazyRow = () => ArchiveRow;

interface Listed {
  member: ArchiveMember;
  /** In lower case. */
  searchText: string;
  label: string;
}

function listed(member: ArchiveMember, label = nameOf(member.name)): Listed {
  return { member, label, searchText: member.name.toLowerCase() };
}

const byName = (list: Listed[]): Listed[] => list.sort((a, b) => (a.searchText < b.searchText ? -1 : 1));

function memberRow(
  kind: RowKind,
  { name, size, modifiedMs }: ArchiveMember,
  depth: number,
  parent: number,
): ArchiveRow {
  const assetKind = formatNamed(`/${name}`)?.kind;
  return {
    key: `${kind}:${name}`,
    kind,
    assetKind,
    depth,
    label: nameOf(name),
    member: name,
    size,
    modifiedMs,
    parent,
  };
}

interface Answer {
  rows: LazyRow[];
  matchCount: number;
}

/** Serves the rows of one version of an archive, and finds its models in the background. */
export class ArchiveRows {
  readonly indexed: Promise<void>;
  private readonly ready: Promise<unknown>;
  private readonly members: ArchiveMember[];
  private readonly maps: Listed[];
  private readonly refused: Listed[];
  private readonly collator = new Intl.Collator(undefined, { numeric: true });
  private readonly fileCounts = new Map<string, number>();
  private models?: Listed[];
  private sortedFiles?: Listed[];
  private latest?: Answer & { query: string };

  constructor(
    files: FileSystem,
    readonly archive: ArchiveIndex,
  ) {
    const { members } = archive.directory;
    this.members = members.filter(({ name }) => isSafeMemberName(name));
    this.refused = members.filter(({ name }) => !isSafeMemberName(name)).map((member) => listed(member, member.name));
    // One row for each map: its surface where it has one.
    const terrains = byName(this.ofKind('terrain').map((member) => listed(member)));
    const byFolder = new Map(terrains.reverse().map(({ member }) => [folderOf(member.name).toLowerCase(), member]));
    this.maps = byName(
      [...byFolder.values()].map((member) => listed(member, nameOf(folderOf(member.name)) || nameOf(archive.path))),
    );
    this.indexed = this.findModels(files);
    this.ready = Promise.race([this.indexed, delay(PATIENCE_MS)]);
  }

  async indexOf({ key, ...query }: RowQuery & { key: string }): Promise<number | undefined> {
    const index = (await this.answer(query)).rows.findIndex((row) => row().key === key);
    return index < 0 ? undefined : index;
  }

  async page({ page, ...query }: RowQuery & { page: number }): Promise<RowPage> {
    const { rows, matchCount } = await this.answer(query);
    const shown = rows.slice(page * ROWS_PER_PAGE, (page + 1) * ROWS_PER_PAGE).map((row) => row());
    return { total: rows.length, rows: shown, matchCount, isIndexing: !this.models };
  }

  private async answer(request: RowQuery): Promise<Answer> {
    await this.ready;
    const query = JSON.stringify([request, !this.models]);
    if (this.latest?.query !== query) this.latest = { ...this.rowsFor(request), query };
    return this.latest;
  }

  /** The model documents, then the mesh files that none of them uses. */
  private async findModels(files: FileSystem): Promise<void> {
    // An archive that went away or is locked adds no documents this time.
    const searches = FORMATS.flatMap((format) => format.modelsIn?.(this.archive.path, files) ?? []);
    const found = await Promise.all(searches).catch(() => []);
    const documents = found
      .flatMap(({ models }) => models)
      .flatMap(({ member, label }) => (this.archive.member(member) ? listed(this.archive.member(member)!, label) : []));
    const unused = this.ofKind('mesh').filter(
      ({ name }) => !found.some(({ used }) => used.has(nameOf(name).toLowerCase())),
    );
    this.models = [...byName(documents), ...byName(unused.map((member) => listed(member)))];
  }

  /** Every word of the search must occur somewhere in a member's path. */
  private rowsFor({ search, expanded }: RowQuery): Answer {
    const words = search
      .toLowerCase()
      .replaceAll('\\', '/')
      .split(/[\s*]+/)
      .filter(Boolean);
    const matching = (list: Listed[]): Listed[] =>
      list.filter(({ searchText }) => words.every((word) => searchText.includes(word)));
    const rows: LazyRow[] = [];
    /** Gives the section's index if it is open. */
    const addSection = (label: string, count: number, startsOpen: boolean): number | undefined => {
      const key = `section:${label}`;
      const isExpanded = expanded[key] ?? startsOpen;
      if (count > 0) rows.push(() => ({ key, kind: 'section', depth: 0, label, count, isExpanded }));
      return isExpanded && count > 0 ? rows.length - 1 : undefined;
    };
    const addList = (
      title: string,
      kind: RowKind,
      list: Listed[],
      startsOpen = list.length <= SHORT_SECTION_ROWS,
    ): void => {
      const parent = addSection(title, list.length, startsOpen);
      if (parent === undefined) return;
      for (const { member, label } of list)
        rows.push(() => ({ ...memberRow(kind, member, 1, parent), label, detail: folderOf(member.name) }));
    };

    const isSearch = words.length > 0;
    addList('Maps', 'map', matching(this.maps), isSearch || undefined);
    addList('Models', 'model', matching(this.models ?? []), isSearch || undefined);
    const files = isSearch ? matching((this.sortedFiles ??= byName(this.members.map((file) => listed(file))))) : [];
    if (isSearch) {
      addList('Files', 'file', files, true);
    } else {
      const parent = addSection('Files', this.fileCount(''), true);
      if (parent !== undefined) this.addFolder(rows, '', 1, parent, expanded);
    }
    addList('Cannot be opened', 'refused', matching(this.refused));
    return { rows, matchCount: files.length };
  }

  private ofKind(kind: AssetKind): ArchiveMember[] {
    const formats = FORMATS.filter((format) => format.kind === kind);
    const [extensions, endings, folders] = (['extensions', 'endings', 'folders'] as const).map((key) =>
      formats.flatMap((format) => format[key] ?? []),
    );
    return this.members.filter(({ name }) => claimsName({ extensions, endings, folders }, `/${name}`));
  }

  private fileCount(folder: string): number {
    let count = this.fileCounts.get(folder);
    count ??= (this.archive.list(folder) ?? []).reduce(
      (sum, { name, type }) => sum + (type === 'file' ? 1 : this.fileCount(folder ? `${folder}/${name}` : name)),
      0,
    );
    this.fileCounts.set(folder, count);
    return count;
  }

  private addFolder(
    rows: LazyRow[],
    folder: string,
    depth: number,
    parent: number,
    expanded: RowQuery['expanded'],
  ): void {
    const { archive } = this;
    const entries = [...(archive.list(folder) ?? [])].sort(
      (a, b) => Number(a.type === 'file') - Number(b.type === 'file') || this.collator.compare(a.name, b.name),
    );
    for (const { name, type } of entries) {
      let path = folder ? `${folder}/${name}` : name;
      const member = type === 'file' && archive.member(path);
      if (member) {
        rows.push(() => memberRow('file', member, depth, parent));
        continue;
      }
      // A folder that holds only another shares its row, as in the Explorer.
      const start = path.length - name.length;
      for (let inside = archive.list(path); inside?.length === 1 && inside[0].type === 'directory';) {
        path = `${path}/${inside[0].name}`;
        inside = archive.list(path);
      }
      const key = `folder:${path}`;
      const isExpanded = expanded[key] ?? archive.directory.members.length <= SMALL_ARCHIVE_FILES;
      const row = { key, kind: 'folder', depth, label: path.slice(start), member: path, isExpanded, parent } as const;
      rows.push(() => ({ ...row, count: this.fileCount(path) }));
      if (isExpanded) this.addFolder(rows, path, depth + 1, rows.length - 1, expanded);
    }
  }
}
