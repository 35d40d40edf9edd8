// PLACEHOLDER
import type { FileSystem } from '../io/fileSystem';

/** Lets a path lead into an archive: `Duel.h5m/Maps/Multiplayer/Duel/GroundTerrain.bin`. */
export function withArchives(files: FileSystem): FileSystem {
  return files;
}
