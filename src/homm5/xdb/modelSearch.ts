import { basename } from 'pathe';
import { type GeometryDetails, NO_DETAILS } from '../geometry/toModel';
import { Resolver, type ResolverInput } from '../resolver/resolver';
import { Documents, type XdbNode } from './documents';
import { type GuidIndex, guidIndexOf, ownMountsToSearch } from './guidIndex';
import { type Clips, readDetails } from './modelDocument';
import { childText } from './xml';

/** Of the models that share one geometry, this many are looked at. */
const MAX_CANDIDATES = 32;

interface Match {
  documents: Documents;
  geometry: XdbNode;
  model?: XdbNode;
}

/** An index may be behind, and its document may lose to another copy, so each answer is checked by following it. */
async function bestMatch(input: ResolverInput, resolver: Resolver, indices: GuidIndex[]): Promise<Match | undefined> {
  const uid = basename(input.path).toLowerCase();
  const entries = indices.flatMap((index) => index.entries);
  const holders = entries.filter((entry) => entry.keys.includes(uid));
  const holderPaths = new Set(holders.map(({ gamePath }) => gamePath.toLowerCase()));
  const users = entries.filter(({ keys }) => keys.some((key) => holderPaths.has(key)));
  const candidates = [...users, ...holders].sort(
    (first, second) => Number(second.isModel) - Number(first.isModel) || (first.gamePath < second.gamePath ? -1 : 1),
  );
  for (const { gamePath } of candidates.slice(0, MAX_CANDIDATES)) {
    const documents = new Documents(input, resolver);
    const file = await resolver.find(`/${gamePath}`);
    const node = file && (await documents.load(file));
    const model = node?.element.name === 'Model' ? node : undefined;
    const geometry = model ? await documents.followChild(model, 'Geometry') : node;
    if (geometry && childText(geometry.element, 'uid').toLowerCase() === uid) return { documents, geometry, model };
  }
  return undefined;
}

async function findMatch(input: ResolverInput): Promise<Match | undefined> {
  const resolver = await Resolver.for(input);
  const indices = (await ownMountsToSearch(input.files, resolver)).map((mount) => guidIndexOf(input.files, mount));
  let match = await bestMatch(input, resolver, indices);
  if (match?.model) return match;
  await indices.at(0)?.update();
  match = await bestMatch(input, resolver, indices);
  if (match?.model) return match;

  const otherIndices = (await resolver.allMounts()).slice(1).map((mount) => guidIndexOf(input.files, mount));
  match = await bestMatch(input, resolver, [...indices, ...otherIndices]);
  if (match?.model) return match;
  for (const index of otherIndices) await index.update();
  return bestMatch(input, resolver, [...indices, ...otherIndices]);
}

/** Looks for the model document of the geometry file at `input.path`, in its own root and then in all the others. */
export async function searchModels(input: ResolverInput, clips?: Clips): Promise<GeometryDetails> {
  const match = await findMatch(input);
  const details = match ? await readDetails(match.documents, match.geometry, match.model, clips) : NO_DETAILS;
  match?.documents.reportProblems();
  if (!match?.model) {
    const where = input.gameData.length > 0 ? 'here or in the game data' : 'here';
    const message = `No Model document ${where} names this geometry, so it has no materials.`;
    input.diagnostics.push({ severity: 'warning', message, needsGameData: true });
  }
  return details;
}
