// The moving model that a document stands for.
import { idleClip } from '../../asset/animation';
import { AssetError } from '../../asset/diagnostics';
import type { Model } from '../../asset/model';
import { withSource } from '../../io/fileSystem';
import { posed } from '../../mesh/pose';
import { readGrannyFile } from '../granny/container';
import { decodeGranny } from '../granny/reader';
import { Documents, type XdbNode } from '../xdb/documents';
import { type ClipFinder, readModel } from '../xdb/modelDocument';
import { child } from '../xdb/xml';
import { playbackOf } from './read';
import { clipsBeside, searchClips, searchModelOfClip, searchModelOfSet } from './search';

/** A clip that no model plays, as moving bones. */
async function readBareClip(documents: Documents, clip: XdbNode): Promise<Model | undefined> {
  const file = await documents.binaryOf(clip, 'animation');
  if (!file) return undefined;
  const { files, diagnostics } = documents.input;
  const found: typeof diagnostics = [];
  try {
    const model = decodeGranny(await withSource(files, file.path, readGrannyFile), found);
    diagnostics.push(...found.map((diagnostic) => ({ ...diagnostic, file: file.path })));
    return { ...model, clips: model.clips?.map((one) => ({ ...one, ...playbackOf(clip, one.name) })) };
  } catch (error) {
    throw error instanceof AssetError ? new AssetError(error.message, { ...error.details, file: file.path }) : error;
  }
}

/** Undefined for a document that leads to no model. A warning then says why. */
export async function readPreview(
  documents: Documents,
  start: XdbNode,
  wantsPreview = false,
): Promise<Model | undefined> {
  const type = start.element.name;
  if (type === 'AnimSet' || type === 'BasicSkelAnim') {
    const quiet = new Documents(documents.input, documents.resolver);
    const found = await (type === 'AnimSet' ? searchModelOfSet : searchModelOfClip)(quiet, start);
    if (found) return readModel(documents, found.user, () => Promise.resolve(found.clips));
    const message = `No document here or in the game data names both this ${type} and a model.`;
    documents.input.diagnostics.push({ severity: 'warning', message, needsGameData: true });
    return type === 'AnimSet' ? undefined : readBareClip(documents, start);
  }
  const isCreature = type === 'CreatureVisual' || type === 'Character';
  const user =
    type === 'CreatureVisual'
      ? await documents.follow(start, child(start.element, 'AnimCharacter'), 'Character')
      : start;
  if (!user || (isCreature && !(await documents.followChild(user, 'Model')))) return undefined;
  const findClips: ClipFinder = async (quiet, model) => {
    const own = await clipsBeside(quiet, user);
    return own.length > 0 ? own : searchClips(quiet, model);
  };
  return readModel(documents, user, wantsPreview ? 'later' : findClips);
}

/** The model of a `…Shared` element, standing in the first frame of its idle clip. Without one, as it is stored. */
export async function readIdleModel(documents: Documents, shared: XdbNode): Promise<Model> {
  const idle = idleClip(await clipsBeside(new Documents(documents.input, documents.resolver), shared));
  const model = await readModel(documents, shared, idle && (() => Promise.resolve([idle])));
  const clip = model.clips?.at(0);
  return { ...(clip ? posed(model, clip, 0) : model), skin: undefined, skeleton: undefined };
}
