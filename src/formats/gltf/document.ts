// A glTF file's checked JSON and binary chunk, and the place in the file of any fault in them.
import { findNodeAtLocation, type Node, type ParseError, parseTree } from 'jsonc-parser';
import { countOf, formatBytes, formatCount } from '../../asset/description';
import { AssetError, type Diagnostic, type Position } from '../../asset/diagnostics';
import { startsWith } from '../../asset/format';
import { dataView } from '../../io/byteSource';
import { decodeText } from '../../io/text';
import { CHUNK_HEADER_BYTES, GLB_HEADER_BYTES } from './constants';
import { type GltfJson, gltfSchema, type Item, type ListName } from './schema';

/** Near the longest string that Node makes. */
const MAX_JSON_BYTES = 500_000_000;
/** Finding the place of a fault takes far more memory than the text. */
const MAX_SEARCHED_CHARACTERS = 20_000_000;
/** The format has two, and what follows this many is trailing bytes. */
const MAX_CHUNKS = 16;

type JsonPath = (string | number)[];

export interface GlbChunk {
  type: string;
  /** Of its header. */
  offset: number;
  /** As declared, which may be more than the file has. */
  length: number;
}

export function chunksOf(bytes: Uint8Array): GlbChunk[] {
  const chunks: GlbChunk[] = [];
  const end = bytes.length < GLB_HEADER_BYTES ? 0 : Math.min(bytes.length, dataView(bytes).getUint32(8, true));
  for (let offset = GLB_HEADER_BYTES; offset + CHUNK_HEADER_BYTES <= end && chunks.length < MAX_CHUNKS;) {
    const length = dataView(bytes).getUint32(offset, true);
    chunks.push({
      type: String.fromCharCode(...bytes.subarray(offset + 4, offset + 8)).replace(/\W/g, ''),
      offset,
      length,
    });
    offset += CHUNK_HEADER_BYTES + length;
  }
  return chunks;
}

function oldVersion(version: string | number, position: Position): AssetError {
  return new AssetError(`This is glTF ${version}, and Helio reads glTF 2. Export it again as glTF 2.0.`, position);
}

function unpackGlb(bytes: Uint8Array): { json: Uint8Array; bin?: Uint8Array } {
  const need = (end: number): void => {
    const message = `The file is cut short: it runs up to byte ${formatCount(end)}, but has ${countOf(bytes.length, 'byte')}. Export or copy it again.`;
    if (end > bytes.length) throw new AssetError(message, { offset: bytes.length, unfinished: true });
  };
  need(GLB_HEADER_BYTES + CHUNK_HEADER_BYTES);
  const version = dataView(bytes).getUint32(4, true);
  if (version !== 2) throw oldVersion(version, { offset: 4 });
  need(dataView(bytes).getUint32(8, true));
  const payloadOf = ({ offset, length }: GlbChunk): Uint8Array => {
    need(offset + CHUNK_HEADER_BYTES + length);
    return bytes.subarray(offset + CHUNK_HEADER_BYTES, offset + CHUNK_HEADER_BYTES + length);
  };
  const chunks = chunksOf(bytes);
  if (chunks.at(0)?.type !== 'JSON')
    throw new AssetError('A GLB’s first chunk must be its JSON, and here it is not.', { offset: GLB_HEADER_BYTES });
  const bin = chunks.find(({ type }) => type === 'BIN');
  return { json: payloadOf(chunks[0]), bin: bin && payloadOf(bin) };
}

/** Where a GLB's first chunk, which is its JSON, ends. */
export function jsonEnd(head: Uint8Array): number | undefined {
  const chunk = startsWith(head, 'glTF') ? chunksOf(head).at(0) : undefined;
  return chunk && chunk.offset + CHUNK_HEADER_BYTES + chunk.length;
}

function pathTo(wanted: object, from: unknown): JsonPath | undefined {
  if (from === wanted) return [];
  if (typeof from !== 'object' || from === null) return undefined;
  for (const [key, value] of Object.entries(from)) {
    const rest = pathTo(wanted, value);
    if (rest) return [Array.isArray(from) ? Number(key) : key, ...rest];
  }
  return undefined;
}

/** "meshes[0].primitives[2]". */
const pathText = (path: JsonPath): string =>
  path.map((step, depth) => (typeof step === 'number' ? `[${step}]` : depth > 0 ? `.${step}` : step)).join('') ||
  'The file';

export class Gltf {
  readonly json: GltfJson;
  readonly isBinary: boolean;
  readonly bin?: Uint8Array;
  private readonly text: string;
  private tree?: Node;

  constructor(bytes: Uint8Array) {
    this.isBinary = startsWith(bytes, 'glTF');
    const { json, bin } = this.isBinary ? unpackGlb(bytes) : { json: bytes, bin: undefined };
    if (json.length > MAX_JSON_BYTES)
      throw new AssetError(
        `The JSON is over the limit of ${formatBytes(MAX_JSON_BYTES)}. Export it as GLB, or with a separate .bin.`,
      );
    this.bin = bin;
    this.text = decodeText(json);
    this.json = this.check(this.parse());
  }

  /** Throws a fault of `owner`, which is any object of the JSON. */
  fail(owner: object, problem: string): never {
    const path = pathTo(owner, this.json) ?? [];
    throw new AssetError(`${pathText(path)} ${problem}`, this.positionOf(path));
  }

  warning(owner: object, message: string): Diagnostic {
    return { severity: 'warning', message, ...this.positionOf(pathTo(owner, this.json) ?? []) };
  }

  /** What `owner` refers to. */
  item<List extends ListName>(list: List, index: number, owner: object): Item<List> {
    const items = this.json[list];
    return (
      items[index] ??
      this.fail(
        owner,
        `refers to ${list}[${index}], but there ${items.length === 1 ? 'is' : 'are'} only ${formatCount(items.length)}.`,
      )
    );
  }

  private parse(): unknown {
    try {
      // Some exporters pad the chunk with zeros instead of spaces.
      let end = this.text.length;
      while (this.text[end - 1] === '\0') end--;
      return JSON.parse(this.text.slice(0, end));
    } catch {
      const errors: ParseError[] = [];
      this.syntaxTree(errors);
      const at = errors.at(0)?.offset ?? 0;
      const unfinished = !this.isBinary && !this.text.trimEnd().endsWith('}');
      const message = unfinished
        ? 'The JSON ends early, so the file seems to be cut short. Export or copy it again.'
        : `This is not valid JSON, from “${this.text.slice(at, at + 24).split(/[\r\n]/)[0]}” on. glTF allows no comments and no comma before a bracket.`;
      throw new AssetError(message, { ...this.positionAt(unfinished ? this.text.length : at), unfinished });
    }
  }

  private check(value: unknown): GltfJson {
    const { version } = Object((Object(value) as { asset?: unknown }).asset) as { version?: unknown };
    if (typeof version === 'string' && /^[013-9]\b/.test(version))
      throw oldVersion(version.slice(0, 8), this.positionOf(['asset']));
    const { data, error } = gltfSchema.safeParse(value);
    if (data) return data;
    const path = error.issues[0].path as JsonPath;
    throw new AssetError(`${pathText(path)} is not as glTF has it. ${error.issues[0].message}.`, this.positionOf(path));
  }

  private syntaxTree(errors: ParseError[] = []): Node | undefined {
    try {
      return this.text.length > MAX_SEARCHED_CHARACTERS
        ? undefined
        : parseTree(this.text, errors, { disallowComments: true });
    } catch {
      return undefined; // Nested too deeply.
    }
  }

  /** Of the nearest value that the file has. */
  private positionOf(path: JsonPath): Position {
    const root = (this.tree ??= this.syntaxTree());
    const found = path
      .map((_, cut) => root && findNodeAtLocation(root, path.slice(0, path.length - cut)))
      .find(Boolean);
    return this.positionAt(found?.offset ?? 0);
  }

  private positionAt(character: number): Position {
    const before = this.text.slice(0, character);
    if (this.isBinary) return { offset: GLB_HEADER_BYTES + CHUNK_HEADER_BYTES + Buffer.byteLength(before) };
    return { line: 1 + (before.match(/\r\n?|\n/g)?.length ?? 0) };
  }
}
