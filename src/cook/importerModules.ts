import { createRequire } from 'node:module';
import { AssetError } from '../asset/diagnostics';
import { defaultRegistry } from './defaultRegistry';
import type { Importer } from './importer';
import type { ImporterRegistry } from './registry';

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
