import { type Diagnostic, toDiagnostic } from '../../asset/diagnostics';
import type { Model } from '../../asset/model';
import { Resolver, type ResolverInput } from '../resolver/resolver';
import { Documents } from './documents';
import { readModel } from './modelDocument';

type ReadModel = (modelPath: string) => Promise<{ asset?: Model; diagnostics: Diagnostic[] }>;

/**
 * Reads the models of the map at `input.path` as that map sees them. Opened on its own, a model in the game's archive
 * would take that archive's textures over those that the map or a newer archive replaces them with.
 */
export async function mapModelReader(input: Omit<ResolverInput, 'diagnostics'>): Promise<ReadModel> {
  const resolver = await Resolver.for({ ...input, diagnostics: [] }); // The map itself reports bad game data.
  return async (path) => {
    const diagnostics: Diagnostic[] = [];
    const documents = new Documents({ ...input, path, diagnostics }, resolver);
    const node = await documents.load(await resolver.fileAt(path));
    if (!node) return { diagnostics: documents.takeProblems() };
    try {
      return { asset: await readModel(documents, node), diagnostics };
    } catch (error) {
      return { diagnostics: [toDiagnostic(error)] };
    }
  };
}
