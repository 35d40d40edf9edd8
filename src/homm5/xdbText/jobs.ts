import { LRUCache } from 'lru-cache';
import type { Diagnostic } from '../../asset/diagnostics';
import { Checker } from '../mod/checker';
import { type Copies, listCopies } from '../resolver/copies';
import { rootEvidence } from '../resolver/dataRoots';
import { mountGameData } from '../resolver/mounts';
import { Resolver, resolverInput } from '../resolver/resolver';
import { Documents } from '../xdb/documents';
import { searchModels } from '../xdb/modelSearch';
import { type Field, NO_SCHEMA, SCHEMA_NAME, schemaOf } from '../xdb/schema';
import { readXmlText } from '../xdb/xml';
import { type Completions, completionsAt, fieldUnder, typeText } from './completion';
import { findReferences, type ReferencesInFile } from './findReferences';
import { LinkedText, type TextPosition, type TextRange } from './linkedText';
import { type HrefEdit, hrefEdits, type Move } from './rename';
import { type LinkDetails, linkDetails, type LinkList, type LinkPreview, listLinks, previewLink } from './targets';
import { withSource } from '../../io/fileSystem';
import type { JobContext } from '../../catalog/job';

/** A document in the text editor. Its text is sent only while it differs from the file's. */
export interface EditedText {
  path: string;
  text?: string;
}

export type TextPlace = EditedText & { position: TextPosition };

type TextOffset = EditedText & { offset: number };
type TextProblem = Diagnostic & { range?: TextRange };
export type FieldHelp = Omit<Field, 'type'> & { type: string };

async function textOf({ path, text }: EditedText, { files }: JobContext): Promise<string> {
  return text ?? withSource(files, path, readXmlText);
}

/** Links, problems and each hover ask for the same version in turn. */
const parsed = new LRUCache<string, LinkedText>({ max: 4, ttl: 60_000, ttlAutopurge: true });

async function linkedText(document: EditedText, context: JobContext): Promise<LinkedText> {
  const [{ path }, content] = [document, await textOf(document, context)];
  let linked = parsed.get(path);
  if (linked?.text !== content) parsed.set(path, (linked = new LinkedText(content)));
  return linked;
}

export const jobs = {
  /** What a folder would add as game data. */
  async describeGameData(path: string, context: JobContext): Promise<{ archiveCount: number; hasLooseFiles: boolean }> {
    const mounts = await mountGameData(path, resolverInput(path, context));
    const loose = mounts.filter(({ archive }) => !archive);
    const evidence = await Promise.all(loose.map(({ root }) => rootEvidence(context.files, root)));
    return {
      archiveCount: mounts.filter(({ archive }) => archive).length,
      hasLooseFiles: evidence.some(Boolean),
    };
  },

  /** Whether a geometry file that was opened without materials has some now. */
  async hasGainedModel(path: string, context: JobContext): Promise<boolean> {
    const { asset } = await context.open(path);
    if (asset?.kind !== 'mesh' || asset.materials.length > 0) return false;
    return (await searchModels(resolverInput(path, context))).materials.length > 0;
  },

  copies({ path, href }: { path: string; href?: string }, context: JobContext): Promise<Copies> {
    return listCopies(resolverInput(path, context), href);
  },

  async links(document: EditedText, context: JobContext): Promise<LinkList> {
    return listLinks(await Resolver.for(resolverInput(document.path, context)), await linkedText(document, context));
  },

  async linkAt(place: TextPlace, context: JobContext): Promise<LinkDetails | undefined> {
    const text = await linkedText(place, context);
    const link = text.linkAt(place.position);
    return link && linkDetails(await Resolver.for(resolverInput(place.path, context)), text, link);
  },

  async previewLink(place: TextPlace, context: JobContext): Promise<LinkPreview | undefined> {
    const text = await linkedText(place, context);
    return previewLink(await Documents.for(resolverInput(place.path, context)), text, place.position);
  },

  async references(place: TextPlace, context: JobContext): Promise<ReferencesInFile[]> {
    const text = await linkedText(place, context);
    return findReferences(await Documents.for(resolverInput(place.path, context)), text, place.position);
  },

  async problems(document: EditedText, context: JobContext): Promise<{ problems: TextProblem[]; schemaNote?: string }> {
    const text = await linkedText(document, context);
    const resolver = await Resolver.for(resolverInput(document.path, context));
    const checker = new Checker();
    const { findings } = await checker.check(text.tree, resolver.file, resolver, await schemaOf(resolver));
    await checker.finish(context.files);
    const problems = findings.map(({ span, ...finding }) => ({
      ...finding,
      range: span && { start: text.positionOf(span[0]), end: text.positionOf(span[1]) },
    }));
    // A types.xml or a helio.json that cannot be used changes what is found here.
    const causes = resolver.input.diagnostics.flatMap(({ file, message }): TextProblem[] =>
      file ? [{ severity: 'warning', line: 1, message: `${file}: ${message}` }] : [],
    );
    return {
      problems: [...causes, ...problems],
      schemaNote: (await resolver.find(`/${SCHEMA_NAME}`)) ? undefined : NO_SCHEMA,
    };
  },

  async completions(place: TextOffset, context: JobContext): Promise<Completions | undefined> {
    const resolver = await Resolver.for(resolverInput(place.path, context));
    const schema = await schemaOf(resolver);
    return schema && completionsAt(await textOf(place, context), place.offset, schema, resolver);
  },

  async fieldAt(place: TextOffset, context: JobContext): Promise<FieldHelp | undefined> {
    const schema = await schemaOf(await Resolver.for(resolverInput(place.path, context)));
    const field = schema && fieldUnder(await textOf(place, context), place.offset, schema);
    return field && { ...field, type: typeText(field.type) };
  },

  async hrefEdits(
    request: { moves: Move[]; unsaved: Required<EditedText>[] },
    context: JobContext,
  ): Promise<HrefEdit[]> {
    const resolver = await Resolver.for(resolverInput(request.moves[0].from, context));
    return hrefEdits(resolver, request.moves, new Map(request.unsaved.map(({ path, text }) => [path, text])));
  },
};
