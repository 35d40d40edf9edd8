// A model does not name its clips. A third document names both, so the way from one to the other is a search.
import type { Documents, XdbNode } from '../xdb/documents';
import { guidIndexOf, ownMountsToSearch } from '../xdb/guidIndex';
import { child, childItems, childText, visitElements, type XmlElement } from '../xdb/xml';

/** Of the documents that refer to one file, this many are looked at. */
const MAX_USERS = 64;

/** A clip's name, and the element of a document that refers to its `BasicSkelAnim`. */
export interface ClipReference {
  name: string;
  from: XdbNode;
  reference: XmlElement | undefined;
}

const isSetReference = ({ name, href }: XmlElement): boolean => name.endsWith('AnimSet') && !!href;

function clipsOfSet(set: XdbNode): ClipReference[] {
  return childItems(set.element, 'animations').map((item) => ({
    name: childText(item, 'Kind') || 'clip',
    from: set,
    reference: child(item, 'Anim'),
  }));
}

async function setsOf(documents: Documents, user: XdbNode): Promise<XdbNode[]> {
  const references = user.element.children.filter(isSetReference);
  const sets = await Promise.all(references.map((reference) => documents.follow(user, reference, 'AnimSet')));
  return sets.filter((set) => set !== undefined);
}

/** The clips that an element names beside its `Model`. */
export async function clipsBeside(documents: Documents, user: XdbNode): Promise<ClipReference[]> {
  const reference = child(user.element, 'SkelAnim');
  const ofSets = (await setsOf(documents, user)).flatMap(clipsOfSet);
  return reference?.href ? [...ofSets, { name: 'effect', from: user, reference }] : ofSets;
}

/** The documents, here and in the game data, that may refer to this one. An index can be wrong, so check each. */
async function documentsNaming(documents: Documents, { file }: XdbNode): Promise<XdbNode[]> {
  const { input, resolver } = documents;
  const mounts = [...(await ownMountsToSearch(input.files, resolver)), ...(await resolver.allMounts()).slice(1)];
  const key = file.gamePath.toLowerCase();
  const gamePaths = new Set<string>();
  for (const index of mounts.map((mount) => guidIndexOf(input.files, mount))) {
    await index.update();
    input.task.signal.throwIfAborted();
    const found = index.entries.filter(({ animationKeys }) => animationKeys.includes(key));
    for (const gamePath of found.map((entry) => entry.gamePath).sort()) gamePaths.add(gamePath);
  }
  const files = await Promise.all([...gamePaths].slice(0, MAX_USERS).map((gamePath) => resolver.find(`/${gamePath}`)));
  const nodes = await Promise.all(files.map(async (one) => one && documents.load(one)));
  return nodes.filter((node) => node !== undefined);
}

/** The elements that name a model, in the documents that refer to `node`. An `Effect` holds several. */
async function modelUsersNaming(documents: Documents, node: XdbNode): Promise<XdbNode[]> {
  const users: XdbNode[] = [];
  for (const document of await documentsNaming(documents, node))
    visitElements(document.root, (element) => child(element, 'Model')?.href && users.push({ ...document, element }));
  return users;
}

const isSame = (one: XdbNode | undefined, other: XdbNode): boolean =>
  one?.file.gamePath.toLowerCase() === other.file.gamePath.toLowerCase();

export async function searchClips(documents: Documents, model: XdbNode): Promise<ClipReference[]> {
  const clips: ClipReference[] = [];
  for (const user of await modelUsersNaming(documents, model))
    if (isSame(await documents.followChild(user, 'Model'), model)) clips.push(...(await clipsBeside(documents, user)));
  return clips;
}

export interface ModelWithClips {
  /** It names the model. */
  user: XdbNode;
  clips: ClipReference[];
}

export async function searchModelOfSet(documents: Documents, set: XdbNode): Promise<ModelWithClips | undefined> {
  for (const user of await modelUsersNaming(documents, set)) {
    const isUser = (await setsOf(documents, user)).some((one) => isSame(one, set));
    if (isUser && (await documents.followChild(user, 'Model'))) return { user, clips: clipsOfSet(set) };
  }
  return undefined;
}

/** @param clip A `BasicSkelAnim`. */
export async function searchModelOfClip(documents: Documents, clip: XdbNode): Promise<ModelWithClips | undefined> {
  const sets = (await documentsNaming(documents, clip)).filter(({ element }) => element.name === 'AnimSet');
  const candidates = await Promise.all([
    ...sets.map((set) => searchModelOfSet(documents, set)),
    ...(await modelUsersNaming(documents, clip)).map(async (user) => ({
      user,
      clips: await clipsBeside(documents, user),
    })),
  ]);
  for (const { user, clips } of candidates.filter((candidate) => candidate !== undefined)) {
    for (const one of clips)
      if (isSame(await documents.follow(one.from, one.reference, 'BasicSkelAnim'), clip)) return { user, clips: [one] };
  }
  return undefined;
}
