// A map that is open for editing, with all that its references lead to.
import { randomUUID } from 'node:crypto';
import { dirname, join } from 'pathe';
import { AssetError, type Diagnostic } from '../../asset/diagnostics';
import type { Environment, OpenContext } from '../../asset/format';
import { referencesOf } from '../../io/references';
import { readFile } from '../../io/fileSystem';
import { UNWATCHED_TASK } from '../../io/task';
import { decodeText } from '../../io/text';
import { versionOf } from '../../io/versions';
import type { GameMap, MapObject, SharedObject } from '../terrain/map';
import { readLights } from '../terrain/ambientLight';
import { Documents, rootNode } from '../xdb/documents';
import { ObjectReader } from '../xdb/mapDescriptor';
import { schemaOf, type StructType } from '../xdb/schema';
import { parseExactly } from '../xdb/splice';
import { withTileList } from '../terrain/tileList';
import { fillTiles } from '../xdb/tiles';
import { printElement } from '../xdb/write';
import { parseXml, type XmlElement } from '../xdb/xml';
import { placedObject } from '../viewer/messages';
import type { Edit } from './edit';
import { MapDocument, type MapFiles } from './document';
import { checkedField, type Owner, withField, withItemAdded, withItemRemoved } from './fieldEdits';
import { listFields } from './fields';
import { readDescriptor, readMapFiles } from './files';
import type { Command, FieldPath, Fields, Outcome, Target } from './messages';
import {
  bodyOf,
  deleteObjects,
  isNamedByObjective,
  movedText,
  namesIn,
  pasteObjects,
  placeObject,
  type Texts,
} from './objects';
import { tagInStep } from './players';
import { checkedReference } from './references';

const environmentOf = ({ gameData, confinedTo, workspaceFolders }: Environment): string =>
  JSON.stringify([gameData, confinedTo, workspaceFolders]);

export class MapSession {
  /** Stays the same through edits, which reach the page as outcomes. */
  readonly version = randomUUID();
  objects: (MapObject | undefined)[] = [];
  lights: GameMap['lights'] = {};
  diagnostics: Diagnostic[] = [];
  /** The other files that it read or looked for. */
  dependencies: string[] = [];
  private dependencyVersion = '';
  private environment = '';

  private constructor(
    readonly document: MapDocument,
    readonly documents: Documents,
    readonly reader: ObjectReader,
  ) {}

  /** @param given The files as they were read earlier. Without them, it reads the disk. */
  static async open(path: string, context: OpenContext, given?: MapFiles): Promise<MapSession> {
    const startedMs = Date.now();
    const references = referencesOf(path, context);
    const documents = await Documents.for({ ...context, task: UNWATCHED_TASK, path, references, diagnostics: [] });
    const descriptor = given?.descriptor ?? { path, bytes: await readDescriptor(context.files, path) };
    const parsed = parseExactly(descriptor.path, descriptor.bytes);
    if (parsed.root.name !== 'AdvMapDesc')
      throw new AssetError(`This is a ${parsed.root.name} document. A map’s descriptor starts with <AdvMapDesc>.`);
    const map = rootNode(documents.resolver.file, parsed.root);
    const files = given ?? (await readMapFiles(documents, map, descriptor));
    const session = new MapSession(new MapDocument(files, parsed), documents, new ObjectReader(documents, map));
    for (const terrain of Object.values(session.document.floors)) await fillTiles(documents, terrain);
    session.objects = await session.reader.readAll();
    session.lights = await readLights(documents, map);
    session.diagnostics = [...documents.input.diagnostics, ...documents.takeProblems()];
    session.dependencies = [...references.tried].filter((tried) => !session.paths.includes(tried));
    session.dependencyVersion = await versionOf(context.files, session.dependencies, startedMs);
    session.environment = environmentOf(context);
    return session;
  }

  get paths(): string[] {
    return Object.values(this.document.files).map(({ path }) => path);
  }

  /** Whether its references would lead to something else now. */
  async isOutdated(context: OpenContext): Promise<boolean> {
    if (environmentOf(context) !== this.environment) return true;
    return this.dependencyVersion !== (await versionOf(context.files, this.dependencies));
  }

  async apply(edit: Edit): Promise<Outcome> {
    const { document, documents, objects, reader } = this;
    document.apply(edit);
    const outcome: Outcome = { terrain: edit.terrain, objects: [], shared: [] };
    for (const { part } of edit.spans) {
      if (part === 'map')
        outcome.lights = this.lights = await readLights(
          documents,
          rootNode(documents.resolver.file, this.elementOf(part)),
        );
      if (typeof part !== 'number') continue;
      const item = document.treeOf(part);
      const object = (objects[part] = item && (await reader.read(item)));
      outcome.objects.push([part, object && placedObject(object)]);
      if (object && object.shared >= 0) outcome.shared.push([object.shared, reader.shared[object.shared]]);
    }
    return { ...outcome, shared: [...new Map(outcome.shared)] };
  }

  /** Gives no edit for a command that changes nothing. */
  async perform(command: Command): Promise<{ edit?: Edit; outcome: Outcome }> {
    const { document } = this;
    const warnings: (string | undefined)[] = [];
    const edit = document.editTo(await this.textsAfter(command, warnings));
    if (command.kind === 'stroke') edit.terrain = command.change;
    const namesInEdit = (): string[] =>
      edit.spans.flatMap(({ part }) => (typeof part === 'number' ? namesIn(document.treeOf(part)) : []));
    const before = command.kind === 'delete' || command.kind === 'setField' ? namesInEdit() : [];
    const outcome = await this.apply(edit);
    const kept = before.length > 0 ? namesInEdit() : [];
    const lost = before.filter((name) => !kept.includes(name));
    // The edit is made, so its undo step must reach the host whatever the scripts' state.
    const unread = (): string =>
      `The map’s scripts could not be read. Check whether they name “${lost.join('” or “')}”.`;
    warnings.push(await this.warnOfLostNames(lost).catch(unread));
    outcome.warning = warnings.filter(Boolean).join(' ') || undefined;
    return { edit: edit.terrain || edit.spans.length > 0 ? edit : undefined, outcome };
  }

  async fields(target: Target): Promise<Fields> {
    const { root, type } = await this.ownerOf(target);
    return listFields(root, type);
  }

  async shared(href: string): Promise<[index: number, shared: SharedObject]> {
    const index = await this.reader.sharedIndex(parseXml(printElement('Shared', { href })).root);
    return [index, this.reader.shared[index]];
  }

  private elementOf(target: Target): XmlElement {
    return target === 'map' ? this.document.treeOf('map')! : bodyOf(this.document.treeOf(target));
  }

  private async classNamed(name: string): Promise<StructType | undefined> {
    return (await schemaOf(this.documents.resolver))?.classes.get(name);
  }

  private async ownerOf(target: Target): Promise<Owner> {
    const root = this.elementOf(target);
    return { text: this.document.textOf(target), root, type: await this.classNamed(root.name) };
  }

  /** The map's tag follows its descriptor. */
  private textsWith({ target, path }: { target: Target; path: FieldPath }, text: string): Texts {
    const texts: Texts = new Map([[target, text]]);
    if (target === 'map' && this.document.files.tag)
      texts.set('tag', tagInStep(this.document.textOf('tag'), text, String(path[0])));
    return texts;
  }

  private async textsAfter(command: Command, warnings: (string | undefined)[]): Promise<Texts> {
    const { document } = this;
    switch (command.kind) {
      case 'stroke': {
        const [added, dropped] = [command.change.added, command.change.dropped].map((list) =>
          list.map(([, { path }]) => path),
        );
        if (added.length + dropped.length === 0) return new Map();
        const used = Object.values(document.floors).flatMap(({ floor, layers }) => {
          const paths = layers.map(({ path }) => path);
          return floor === command.change.floor
            ? [...paths, ...added].filter((path) => !dropped.includes(path))
            : paths;
        });
        return new Map([['map', withTileList(document.textOf('map'), this.elementOf('map'), used, dropped)]]);
      }
      case 'move':
        return new Map(command.moves.map(([index, to]) => [index, movedText(document.textOf(index), to)]));
      case 'place': {
        const [, shared] = await this.shared(command.href);
        const type = /^(AdvMap\w+)Shared$/.exec(shared.type ?? /\/(\w+)\)$/.exec(command.href)?.[1] ?? '')?.[1];
        if (!type) throw new AssetError(`${command.href} is not the shared document of a map object.`);
        const example = this.objects.findIndex(
          (object, index) => object?.type === type && object.shared >= 0 && document.textOf(index).includes('<Pos'),
        );
        return placeObject(
          document,
          { ...command, type },
          await this.classNamed(type),
          example < 0 ? undefined : example,
        );
      }
      case 'paste':
        return pasteObjects(document, command.text, command);
      case 'delete':
        return deleteObjects(document, command.indices);
      case 'setField': {
        const { target, path } = command;
        const owner = await this.ownerOf(target);
        const [field, value] = checkedField(owner, path, command.value);
        if (path[0] === 'HasUnderground' && value === 'true' && !document.floors.underground)
          throw new AssetError('The map has no underground terrain.');
        const reference =
          field.kind === 'reference' ? await checkedReference(this.documents.resolver, field, value) : undefined;
        warnings.push(reference?.warning);
        return this.textsWith(command, withField(owner, field, reference?.href ?? value));
      }
      case 'addItem':
        return this.textsWith(command, withItemAdded(await this.ownerOf(command.target), command.path));
      case 'removeItem':
        return this.textsWith(command, withItemRemoved(await this.ownerOf(command.target), command.path));
    }
  }

  /** Scripts and objectives know an object by its name. They are the author's to rewrite. */
  private async warnOfLostNames(names: readonly string[]): Promise<string | undefined> {
    if (names.length === 0) return undefined;
    const { files, path } = this.documents.input;
    const scripts: [name: string, text: string][] = [];
    for (const { name, type } of await files.list(dirname(path))) {
      if (type === 'file' && /\.lua$/i.test(name))
        scripts.push([name, decodeText(await readFile(files, join(dirname(path), name)))]);
    }
    const warnings = names.flatMap((name) => {
      const users = scripts
        .filter(([, text]) => text.includes(`"${name}"`) || text.includes(`'${name}'`))
        .map(([file]) => file);
      if (isNamedByObjective(this.document, name)) users.push('an objective');
      return users.length > 0 ? `“${name}” is still named by ${users.join(' and ')}.` : [];
    });
    return warnings.join(' ') || undefined;
  }
}
