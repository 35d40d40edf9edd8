import { AssetError } from '../asset/diagnostics';
import { extensionOf } from '../io/paths';
import type { ImportContext, ImportedAsset, Importer } from './importer';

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
      if (owner) throw new AssetError(`${importer.id} cannot claim ${extension}, which belongs to ${owner.id}.`);
    }
    for (const extension of extensions) this.byExtension.set(extension, importer);
  }

  /** Undefined when no importer claims the path. */
  find(path: string): Importer | undefined {
    return this.byExtension.get(extensionOf(path));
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
