import { countOf } from '../../asset/description';
import { type Diagnostic, toDiagnostic } from '../../asset/diagnostics';
import { withSource } from '../../io/fileSystem';
import { type GameFile, Resolver, type ResolverInput } from '../resolver/resolver';
import { linksIn } from '../xdbText/linkedText';
import { binaryPathOf, elementWithId, parseHref } from './href';
import { child, parseXml, readXmlText, type XmlElement } from './xml';

/** Each file that is missing gets a warning at its line, up to this many. More are counted. */
const MAX_NAMED_PROBLEMS = 5;
const NAMES_IN_SUMMARY = 3;

/** An element, with the document that its references are counted from. */
export interface XdbNode {
  file: GameFile;
  root: XmlElement;
  element: XmlElement;
}

interface Missing {
  name: string;
  file: string;
  line?: number;
}

export const rootNode = (file: GameFile, root: XmlElement): XdbNode => ({ file, root, element: root });

/**
 * Follows references for one decode, reading each document once, and collects what is broken. Every step names the
 * type that it must arrive at, and no type leads back to an earlier one, so a cycle ends as a wrong type.
 */
export class Documents {
  private readonly loaded = new Map<string, Promise<XdbNode | undefined>>();
  private readonly missing = new Map<string, Map<string, Missing>>();
  private readonly faults = new Map<string, Diagnostic>();

  constructor(
    readonly input: ResolverInput,
    readonly resolver: Resolver,
  ) {}

  static async for(input: ResolverInput): Promise<Documents> {
    return new Documents(input, await Resolver.for(input));
  }

  load(file: GameFile): Promise<XdbNode | undefined> {
    const node = this.loaded.get(file.path) ?? this.read(file);
    this.loaded.set(file.path, node);
    return node;
  }

  /** @param noun What to call the file if it is missing. */
  async find(name: string, noun: string, from = this.resolver.file, line?: number): Promise<GameFile | undefined> {
    const file = await this.resolver.find(name, from);
    if (file) return file;
    const missing = this.missing.get(noun) ?? new Map<string, Missing>();
    if (!missing.has(name.toLowerCase())) missing.set(name.toLowerCase(), { name, file: from.path, line });
    this.missing.set(noun, missing);
    return undefined;
  }

  /** The plain file that the child with this name refers to. */
  async fileOf({ file, element }: XdbNode, name: string, noun: string): Promise<GameFile | undefined> {
    const reference = child(element, name);
    const href = parseHref(reference?.href);
    return href?.kind === 'file' ? this.find(href.name, noun, file, reference?.line) : undefined;
  }

  /** The file under `bin` that the node's `uid` names. */
  async binaryOf({ file, element }: XdbNode, noun: string): Promise<GameFile | undefined> {
    const uid = child(element, 'uid');
    const name = uid && binaryPathOf(element.name, uid.text);
    return name === undefined ? undefined : this.find(name, noun, file, uid?.line);
  }

  /**
   * What `reference`, an element in the document of `from`, leads to.
   * @param type The name that the target must have, or its end: `Shared` takes `AdvMapStaticShared`.
   */
  async follow(from: XdbNode, reference: XmlElement | undefined, type: string): Promise<XdbNode | undefined> {
    const href = parseHref(reference?.href);
    if (!reference || !href) return undefined;
    const place = { file: from.file.path, line: reference.line };
    let target: XdbNode | undefined;
    if (href.kind === 'file') {
      const file = await this.find(href.name, `${type || 'object'} document`, from.file, reference.line);
      target = file && (await this.load(file));
    } else {
      const holder = href.kind === 'id' ? elementWithId(from.root, href.id) : reference;
      const element = holder?.children.at(0);
      if (!holder) this.warn(`No element has the id that ${reference.href} names.`, place);
      target = element && { ...from, element };
    }
    if (!target || target.element.name.endsWith(type)) return target;
    this.warn(`${reference.href} should lead to a ${type}, but leads to a ${target.element.name}.`, place);
    return undefined;
  }

  /** Follows the child that is named like its target's type. */
  followChild(from: XdbNode | undefined, type: string): Promise<XdbNode | undefined> {
    return from ? this.follow(from, child(from.element, type), type) : Promise.resolve(undefined);
  }

  warn(message: string, place: Pick<Diagnostic, 'file' | 'line' | 'offset'>): void {
    this.faults.set(`${place.file} ${message}`, { ...place, severity: 'warning', message });
  }

  /** What was broken or missing since the last call, with long runs of one kind counted. */
  takeProblems(): Diagnostic[] {
    const problems = [...this.faults.values()];
    const unlisted = problems.splice(MAX_NAMED_PROBLEMS).length;
    if (unlisted > 0) problems.push({ severity: 'warning', message: `And ${countOf(unlisted, 'more fault')}.` });
    const where = this.input.gameData.length > 0 ? 'here or in the game data' : 'here, and no game folder is set';
    for (const [noun, byName] of this.missing) {
      const all = [...byName.values()];
      const report = (message: string, { file, line }: Missing): void =>
        void problems.push({ severity: 'warning', message, file, line, needsGameData: true });
      if (all.length <= MAX_NAMED_PROBLEMS && all[0].line !== undefined) {
        for (const one of all) report(`The ${noun} ${one.name} was not found ${where}.`, one);
        continue;
      }
      const names = all.slice(0, NAMES_IN_SUMMARY).map(({ name }) => name.slice(name.lastIndexOf('/') + 1));
      const list = names.join(', ') + (all.length > names.length ? ', …' : '');
      report(`${countOf(all.length, `${noun} was`, `${noun}s were`)} not found ${where}: ${list}`, all[0]);
    }
    this.faults.clear();
    this.missing.clear();
    return problems.map(({ file, ...rest }) => (file === this.input.path || !file ? rest : { ...rest, file }));
  }

  /** Reports every file that a document refers to and that is not there. */
  async reportMissing({ file, root }: XdbNode): Promise<void> {
    for (const { href, element, isOptional } of linksIn(root))
      if (href.kind === 'file' && !isOptional) await this.find(href.name, 'file', file, element.line);
    this.reportProblems();
  }

  reportProblems(): void {
    this.input.diagnostics.push(...this.takeProblems());
  }

  private async read(file: GameFile): Promise<XdbNode | undefined> {
    try {
      const { root, fault } = parseXml(await withSource(this.input.files, file.path, readXmlText));
      if (fault) this.warn(fault.message, { file: file.path, line: fault.line });
      return rootNode(file, root);
    } catch (error) {
      const { message, line } = toDiagnostic(error);
      this.warn(`${file.gamePath} cannot be read. ${message}`, { file: file.path, line });
      return undefined;
    }
  }
}
