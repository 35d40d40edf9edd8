import { LRUCache } from 'lru-cache';
import type { Diagnostic } from '../../asset/diagnostics';
import { referencesOf } from '../../catalog/open';
import { type Copies, listCopies } from '../resolver/copies';
import { rootEvidence } from '../resolver/dataRoots';
import { mountGameData } from '../resolver/mounts';
import { Resolver, type ResolverInput } from '../resolver/resolver';
import { Documents } from '../xdb/documents';
import { searchModels } from '../xdb/modelSearch';
import { readXmlText } from '../xdb/xml';
import { findReferences, type ReferencesInFile } from './findReferences';
import { LinkedText, type TextPosition } from './linkedText';
import {
  brokenLinks,
  type LinkDetails,
  linkDetails,
  type LinkList,
  type LinkPreview,
  listLinks,
  previewLink,
  type TextProblem,
} from './targets';
import { withSource } from '../../io/fileSystem';
import type { JobContext } from '../../catalog/job';

/** A document in the text editor. Its text is sent only while it differs from the file's. */
export interface EditedText {
  path: string;
  text?: string;
}

export type TextPlace = EditedText & { position: TextPosition };

/** Links, problems and each hover ask for the same version in turn. */
const parsed = new LRUCache<string, LinkedText>({ max: 4, ttl: 60_000, ttlAutopurge: true });

async function linkedText({ path, text }: EditedText, { files }: JobContext): Promise<LinkedText> {
  const content = text ?? (await withSource(files, path, readXmlText));
  let linked = parsed.get(path);
  if (linked?.text !== content) parsed.set(path, (linked = new LinkedText(content)));
  return linked;
}

function inputFor(path: string, context: JobContext): ResolverInput {
  return { ...context, path, references: referencesOf(path, context), diagnostics: [] };
}

export const jobs = {
  /** What a folder would add as game data. */
  async describeGameData(path: string, context: JobContext): Promise<{ archiveCount: number; hasLooseFiles: boolean }> {
    const mounts = await mountGameData(path, inputFor(path, context));
    const loose = mounts.find(({ archive }) => !archive);
    return {
      archiveCount: mounts.filter(({ archive }) => archive).length,
      hasLooseFiles: loose !== undefined && (await rootEvidence(context.files, loose.root)) !== undefined,
    };
  },

  /** Whether a geometry file that was opened without materials has some now. */
  async hasGainedModel(path: string, context: JobContext): Promise<boolean> {
    const { asset } = await context.open(path);
    if (asset?.kind !== 'mesh' || asset.materials.length > 0) return false;
    return (await searchModels(inputFor(path, context))).materials.length > 0;
  },

  copies({ path, href }: { path: string; href?: string }, context: JobContext): Promise<Copies> {
    return listCopies(inputFor(path, context), href);
  },

  async links(document: EditedText, context: JobContext): Promise<LinkList> {
    return listLinks(await Resolver.for(inputFor(document.path, context)), await linkedText(document, context));
  },

  async linkAt(place: TextPlace, context: JobContext): Promise<LinkDetails | undefined> {
    const text = await linkedText(place, context);
    const link = text.linkAt(place.position);
    return link && linkDetails(await Resolver.for(inputFor(place.path, context)), text, link);
  },

  async previewLink(place: TextPlace, context: JobContext): Promise<LinkPreview | undefined> {
    const text = await linkedText(place, context);
    return previewLink(await Documents.for(inputFor(place.path, context)), text, place.position);
  },

  async references(place: TextPlace, context: JobContext): Promise<ReferencesInFile[]> {
    const text = await linkedText(place, context);
    return findReferences(await Documents.for(inputFor(place.path, context)), text, place.position);
  },

  /** Without game data nearly every reference of a mod is unresolved, which tells nothing. */
  async problems(document: EditedText, context: JobContext): Promise<{ fault?: Diagnostic; broken: TextProblem[] }> {
    const text = await linkedText(document, context);
    const resolver = context.gameData.length > 0 && (await Resolver.for(inputFor(document.path, context)));
    return { fault: text.tree.fault, broken: resolver ? await brokenLinks(resolver, text) : [] };
  },
};
