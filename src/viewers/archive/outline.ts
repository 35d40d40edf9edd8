// The archive viewer's rows: maps, then models, then every file as a tree, or as a flat list during a search.
import type { ArchiveIndex } from '../../formats/zip/archiveIndex';
import { isSafeMemberName } from '../../formats/zip/archiveNames';
import type { ArchiveMember } from '../../asset/archive';
import { documentName } from '../../homm5/xdb/documentName';
import type { IndexEntry } from '../../homm5/xdb/guidIndex';
import type { ArchiveRow, RowKind, RowQuery } from './messages';

/** Up to these sizes a section, or the whole tree, starts open. */
const SHORT_SECTION_ROWS = 24;
const SMALL_ARCHIVE_FILES = 100;

const TERRAIN_NAME = /(^|\/)(under)?groundterrain\.bin$/i;
const GEOMETRY_NAME = /(^|\/)bin\/geometries\/[^/.]+$/i;

const folderOf = (name: string): string => name.slice(0, Math.max(0, name.lastIndexOf('/')));
const baseOf = (name: string): string => name.slice(name.lastIndexOf('/') + 1);

/** A row that is not made until its page is asked for. */
type LazyRow = () => ArchiveRow;

interface Listed {
  member: ArchiveMember;
  /** In lower case. */
  searchText: string;
  label: string;
}

function listed(member: ArchiveMember, label = baseOf(member.name)): Listed {
  return { member, label, searchText: member.name.toLowerCase() };
}

const byName = (list: Listed[]): Listed[] => list.sort((a, b) => (a.searchText < b.searchText ? -1 : 1));

export interface Outline {
  rows: LazyRow[];
  matchCount: number;
}

export class ArchiveOutline {
  private readonly maps: Listed[];
  private readonly refused: Listed[];
  private readonly collator = new Intl.Collator(undefined, { numeric: true });
  private readonly fileCounts = new Map<string, number>();
  private models: Listed[] = [];
  private sortedFiles?: Listed[];

  constructor(private readonly archive: ArchiveIndex) {
    const { members } = archive.directory;
    this.refused = members.filter(({ name }) => !isSafeMemberName(name)).map((member) => listed(member, member.name));
    // One row for each map: its surface where it has one.
    const terrains = byName(this.named(TERRAIN_NAME).map((member) => listed(member)));
    const byFolder = new Map(terrains.reverse().map(({ member }) => [folderOf(member.name).toLowerCase(), member]));
    this.maps = byName(
      [...byFolder.values()].map((member) => listed(member, baseOf(folderOf(member.name)) || baseOf(archive.path))),
    );
  }

  /** The model documents, then the geometry files that no document here names. */
  setDocuments(entries: readonly IndexEntry[]): void {
    const used = new Set(entries.flatMap(({ keys }) => keys));
    const reached = entries.filter(({ isModel, gamePath }) => isModel || used.has(gamePath.toLowerCase()));
    const named = new Set(reached.flatMap(({ keys }) => keys));
    const documents = entries.flatMap(({ isModel, gamePath }) => (isModel && this.archive.member(gamePath)) || []);
    const unnamed = this.named(GEOMETRY_NAME).filter(({ name }) => !named.has(baseOf(name).toLowerCase()));
    this.models = [
      ...byName([...new Set(documents)].map((member) => listed(member, documentName(member.name)))),
      ...byName(unnamed.map((member) => listed(member))),
    ];
  }

  /** Every word of the search must occur somewhere in a member's path. */
  outline({ search, expanded }: RowQuery): Outline {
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
        rows.push(() => ({ ...this.memberRow(kind, member, 1, parent), label, detail: folderOf(member.name) }));
    };

    const isSearch = words.length > 0;
    addList('Maps', 'map', matching(this.maps), isSearch || undefined);
    addList('Models', 'model', matching(this.models), isSearch || undefined);
    const files = isSearch ? matching((this.sortedFiles ??= byName(this.named(/^/).map((file) => listed(file))))) : [];
    if (isSearch) {
      addList('Files', 'file', files, true);
    } else {
      const parent = addSection('Files', this.fileCount(''), true);
      if (parent !== undefined) this.addFolder(rows, '', 1, parent, expanded);
    }
    addList('Cannot be opened', 'refused', matching(this.refused));
    return { rows, matchCount: files.length };
  }

  private named(pattern: RegExp): ArchiveMember[] {
    return this.archive.directory.members.filter(({ name }) => pattern.test(name) && isSafeMemberName(name));
  }

  private memberRow(
    kind: RowKind,
    { name, size, modifiedMs }: ArchiveMember,
    depth: number,
    parent: number,
  ): ArchiveRow {
    return { key: `${kind}:${name}`, kind, depth, label: baseOf(name), member: name, size, modifiedMs, parent };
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
        rows.push(() => this.memberRow('file', member, depth, parent));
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
