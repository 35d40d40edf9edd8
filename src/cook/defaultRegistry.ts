import { meshImporter } from './importers/mesh';
import { textureImporter } from './importers/texture';
import { ImporterRegistry } from './registry';

/** A new registry with `helio.texture` and `helio.mesh`. */
export function defaultRegistry(): ImporterRegistry {
  const registry = new ImporterRegistry();
  registry.register(textureImporter);
  registry.register(meshImporter);
  return registry;
}
