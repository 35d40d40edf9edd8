import type { Services } from '../services';
import { registerExtract } from './extract';
import { registerArchiveFiles } from './fileSystem';
import { registerArchiveViewer } from './viewer';

export function registerArchives(services: Services): void {
  registerArchiveFiles(services);
  registerArchiveViewer(services);
  registerExtract(services);
}
