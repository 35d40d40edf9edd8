import type { Material } from '../../../asset/model';
import { type References, referencesOf } from '../../../io/references';
import { MAX_MTL_BYTES } from '../materials';
import { parseMtl } from '../mtl';
import { candidatesFor } from '../names';
import { readFile } from '../../../io/fileSystem';
import { decodeText } from '../../../io/text';
import type { JobContext } from '../../../catalog/job';

interface Definition {
  library: string;
  /** Of its `newmtl`, from 1. */
  line: number;
  material: Material;
}

interface Libraries {
  /** The model. */
  path: string;
  /** As its `mtllib` lines name them. */
  libraries: string[];
  /** The text of the libraries that have unsaved changes, by path. */
  unsaved: Record<string, string>;
}

async function find(references: References, name: string, ...referrers: string[]): Promise<string | null> {
  for (const candidate of candidatesFor(name, ...referrers)) {
    const found = await references.find(candidate.folder, candidate.name);
    if (found !== undefined) return found;
  }
  return null;
}

async function libraryText(path: string, { files }: JobContext): Promise<string> {
  const stat = await files.stat(path);
  return stat && stat.size <= MAX_MTL_BYTES ? decodeText(await readFile(files, path)) : '';
}

/** Of two with one name, the first counts. */
async function definitionsIn(
  { path, libraries, unsaved }: Libraries,
  context: JobContext,
): Promise<Map<string, Definition>> {
  const references = referencesOf(path, context);
  const definitions = new Map<string, Definition>();
  for (const name of new Set(libraries)) {
    const library = await find(references, name, path);
    if (library === null) continue;
    const text = unsaved[library] ?? (await libraryText(library, context).catch(() => ''));
    for (const { material, line } of parseMtl(text).materials)
      if (!definitions.has(material.name)) definitions.set(material.name, { library, line, material });
  }
  return definitions;
}

export const jobs = {
  /** Where each name in the file at `path` leads. */
  async findFiles({ path, names }: { path: string; names: string[] }, context: JobContext): Promise<(string | null)[]> {
    const references = referencesOf(path, context);
    const paths: (string | null)[] = [];
    for (const name of names) paths.push(await find(references, name, path));
    return paths;
  },

  async findMaterials(
    request: Libraries & { names: string[] },
    context: JobContext,
  ): Promise<(Omit<Definition, 'material'> | null)[]> {
    const definitions = await definitionsIn(request, context);
    return request.names
      .map((name) => definitions.get(name))
      .map((found) => (found ? { library: found.library, line: found.line } : null));
  },

  /** With the paths of its maps. */
  async material(request: Libraries & { name: string }, context: JobContext): Promise<Definition | null> {
    const found = (await definitionsIn(request, context)).get(request.name);
    if (!found) return null;
    const references = referencesOf(request.path, context);
    for (const map of Object.values(found.material.maps))
      map.path = await find(references, map.name, found.library, request.path);
    return found;
  },

  async firstMaterials(
    request: Libraries & { limit: number },
    context: JobContext,
  ): Promise<{ materials: Material[]; total: number }> {
    const definitions = [...(await definitionsIn(request, context)).values()];
    return {
      materials: definitions.slice(0, request.limit).map(({ material }) => material),
      total: definitions.length,
    };
  },
};
