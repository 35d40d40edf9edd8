import { createRequire } from 'node:module';
import { AssetError } from '../asset/diagnostics';
import { extensionOf } from '../io/paths';
import type { ImportContext, ImportedAsset, Importer } from './importer';
import { BuiltInImporter } from './importers/builtIn';
import { meshImporter } from './importers/mesh';
import { textureImporter } from './importers/texture';

/** No other importer may claim these. It may take any other extension from ours, which are then never in its way. */
const RESERVED = '.ppm .pgm .pbm .pnm .pam .pfm .png .jpg .jpeg .tga .bmp .obj'.split(' ');

/** Finds the importer for a file by its extension, ignoring letter case. */
export class ImporterRegistry {
  private readonly byExtension = new Map<string, Importer>();

  get importers(): Importer[] {
    return [...new Set(this.byExtension.values())];
  }

  /** Refuses an importer that claims a taken extension, and then changes nothing. */
  register(importer: Importer): void {
    const extensions = importer.extensions.map((extension) => extension.toLowerCase());
    for (const extension of extensions) {
      if (!/^\.[^./\\]+$/.test(extension))
        throw new AssetError(`${importer.id} claims “${extension}”, but an extension is a dot and a name, as in .ppm.`);
      const owner = this.byExtension.get(extension);
      if (owner && (RESERVED.includes(extension) || !(owner instanceof BuiltInImporter)))
        throw new AssetError(`${importer.id} cannot claim ${extension}, which belongs to ${owner.id}.`);
    }
    for (const extension of extensions) this.byExtension.set(extension, importer);
  }

  /** Undefined when no importer claims the path. */
  find(path: string): Importer | undefined {
    const extension = extensionOf(path);
    if (extension !== '') return this.byExtension.get(extension);
    return this.importers.find((importer) => importer instanceof BuiltInImporter && importer.claims(path));
  }

  resolve(path: string): Importer {
    const importer = this.find(path);
    if (importer) return importer;
    throw new AssetError(`No importer claims ${path}. Sources end in ${[...this.byExtension.keys()].join(' ')}.`);
  }

  run(path: string, source: Uint8Array, context: ImportContext): ImportedAsset {
    return this.resolve(path).import(source, path, context);
  }
}

/** A new registry with `helio.texture` and `helio.mesh`. */
export function defaultRegistry(): ImporterRegistry {
  const registry = new ImporterRegistry();
  registry.register(textureImporter);
  registry.register(meshImporter);
  return registry;
}

function isImporter(value: unknown): value is Importer {
  const { id, version, extensions, import: run } = Object(value) as Partial<Importer>;
  return (
    typeof id === 'string' &&
    Number.isFinite(version) &&
    Array.isArray(extensions) &&
    extensions.every((extension) => typeof extension === 'string') &&
    typeof run === 'function'
  );
}

/** A module may be the importer itself, or export any number of them. */
function loadImporters(modulePath: string): Importer[] {
  let exported: unknown;
  try {
    exported = createRequire(modulePath)(modulePath);
  } catch (error) {
    throw new AssetError(`The importer module did not load: ${String(error).split('\n')[0]}`, { file: modulePath });
  }
  const importers = isImporter(exported) ? [exported] : Object.values(Object(exported) as object).filter(isImporter);
  if (importers.length > 0) return [...new Set(importers)];
  throw new AssetError('The module exports no importer: an object with id, version, extensions and import().', {
    file: modulePath,
  });
}

/** Our importers, and those of other programs' modules. A path, unlike a function, can be sent to a worker. */
export function registryWith(modulePaths: readonly string[] = []): ImporterRegistry {
  const registry = defaultRegistry();
  for (const importer of modulePaths.flatMap(loadImporters)) registry.register(importer);
  return registry;
}
