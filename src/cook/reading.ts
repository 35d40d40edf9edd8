// Reads one source, and writes down what else was read and looked for on the way.
import { normalize } from 'pathe';
import type { Asset } from '../asset/asset';
import { formatBytes } from '../asset/description';
import { AssetError, type Diagnostic } from '../asset/diagnostics';
import { type FormatReader, HEAD_BYTES } from '../asset/format';
import { identify } from '../catalog/identify';
import { isRemoteReference, referencesOf } from '../io/references';
import { type ByteSource, memorySource, readAll, readRange } from '../io/byteSource';
import { type Digest, digestOf } from '../io/digest';
import { disk, readOnDisk, statOnDisk } from '../io/disk';
import { withSource } from '../io/fileSystem';
import { folderOf, nameOf, resolve, routeTo } from '../io/paths';
import { spareCores } from '../io/spareCores';
import { UNWATCHED_TASK } from '../io/task';
import { digestDuring, digestOfSource } from './digests';
import type { Decoded } from './importers/builtIn';
import { shareOf } from './meta';
import type { Snapshot } from './snapshot';

/** One array holds no more than this on Node 20. */
const MAX_SOURCE_BYTES = 4_000_000_000;

/** Up to this size a source is read once, even if its reader could stream it. */
const SMALL_BYTES = 4_000_000;

/** Hashing less than this takes no longer than starting a thread for it. */
const WORTH_A_THREAD = 64_000_000;

export function readWhole(path: string): Uint8Array {
  if ((statOnDisk(path)?.size ?? 0) <= MAX_SOURCE_BYTES) return readOnDisk(path);
  throw new AssetError(`The file is larger than the ${formatBytes(MAX_SOURCE_BYTES)} that can be cooked.`, {
    file: path,
  });
}

/** Where a file that was not found would have to appear. Nowhere, for a name that is never followed. */
export function placeOfLookup(folder: string, name: string): string[] {
  return isRemoteReference(name) || name.includes('\0') ? [] : [resolve(folder, name)];
}

export class Reading {
  readonly dependencies = new Map<string, Digest>();
  readonly lookups = new Map<string, { folder: string; name: string; found?: string }>();
  private readonly found = new Set<string | undefined>();

  constructor(
    private readonly snapshot: Snapshot,
    readonly source: string,
    /** The tree that `--out` mirrors, which the user has named. */
    private readonly namedRoot?: string,
  ) {}

  /** The files whose change, arrival or removal may change the result. */
  get paths(): string[] {
    return [...this.lookups.values()].flatMap(({ folder, name, found }) => found ?? placeOfLookup(folder, name));
  }

  /** Remote, and not on the share that the source itself lies on. */
  isOffLimits(path: string): boolean {
    const share = shareOf(this.source);
    return isRemoteReference(path) && (share === undefined || shareOf(normalize(path)) !== share);
  }

  readonly find = (from: string, name: string): string | undefined => {
    if (this.isOffLimits(from)) return undefined;
    if (isRemoteReference(name) && !this.isOffLimits(name))
      return this.find(folderOf(resolve(name)), nameOf(resolve(name)));
    const folder = resolve(folderOf(this.source), from);
    const found = this.snapshot.access.referencesOf(this.source).findNow(folder, name);
    this.lookups.set(`${folder}\0${name}`, { folder, name, found });
    this.found.add(found);
    return found;
  };

  readonly read = (name: string, maxBytes = Infinity): Uint8Array | undefined => {
    if (this.isOffLimits(name)) return undefined;
    const wanted = resolve(folderOf(this.source), name);
    const found = this.find(folderOf(wanted), nameOf(wanted));
    if (found === undefined || (statOnDisk(found)?.size ?? 0) > maxBytes) return undefined;
    const bytes = readWhole(found);
    this.dependencies.set(found, digestOf(bytes));
    return bytes;
  };

  async decodeSource(): Promise<[Decoded, Digest]> {
    const { source } = this;
    const isLarge = spareCores() > 0 && (statOnDisk(source)?.size ?? 0) > WORTH_A_THREAD;
    const both =
      isLarge && (await digestDuring(source, () => withSource(disk, source, (file) => this.decodeFile(file))));
    if (both) return both;
    return withSource(disk, source, async (file) => {
      const whole = file.size <= SMALL_BYTES ? await readAll(file) : undefined;
      // The digest is taken first, so that a source which changes meanwhile is stale.
      const digest = whole ? digestOf(whole) : await digestOfSource(file);
      return [await this.decodeFile(file, whole), digest];
    });
  }

  private async decodeFile(file: ByteSource, whole?: Uint8Array): Promise<Decoded> {
    const format = identify(whole?.subarray(0, HEAD_BYTES) ?? (await readRange(file, 0, HEAD_BYTES)), this.source);
    const reader = format.reader();
    const bytes = whole ?? (reader.decode ? undefined : readWhole(this.source));
    const decoded = await this.decode(reader, this.source, bytes ? memorySource(bytes) : file, bytes);
    if (!format.hasOwnRoots) this.checkDependencies();
    return decoded;
  }

  decodeEmbedded(path: string, bytes: Uint8Array): Promise<Decoded> {
    return this.decode(identify(bytes.subarray(0, HEAD_BYTES), path).reader(), path, memorySource(bytes), bytes);
  }

  /** What was read goes into the output, so a stranger's file must not lead us to one of the user's own. */
  private checkDependencies(): void {
    for (const file of this.dependencies.keys()) {
      if (this.snapshot.access.isInProjectOf(resolve(this.source), file, this.namedRoot)) continue;
      const name = routeTo(folderOf(this.source), file);
      throw new AssetError(
        `It needs ${name}, which lies outside the project. Move that in, or put a helio.json in a folder above both.`,
      );
    }
  }

  /** As the viewers do, but with no game folder, so that every machine cooks the same bytes. */
  private async decode(reader: FormatReader, path: string, source: ByteSource, bytes?: Uint8Array): Promise<Decoded> {
    const diagnostics: Diagnostic[] = [];
    const decoded = (asset: Asset): Decoded => ({ path, size: source.size, asset, diagnostics });
    if (!reader.decode) return decoded(reader.decodeBytes!(bytes!, { path, diagnostics, dependencies: this }));
    const open = async (file: string): Promise<ByteSource> => {
      const opened = await disk.open(file);
      if (this.found.has(file) && !this.dependencies.has(file))
        this.dependencies.set(file, await digestOfSource(opened));
      return opened;
    };
    const context = { ...this.snapshot.settings, gameData: [], files: { ...disk, open }, task: UNWATCHED_TASK };
    const references = Object.assign(referencesOf(this.source, context), { findNow: this.find });
    return decoded(await reader.decode({ ...context, path, source, references, diagnostics }));
  }
}
