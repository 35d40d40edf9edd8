import type { Services } from '../services';
import { registerArchiveFiles } from './archiveFiles';
import { registerArchiveViewer } from './archiveViewer';
import { registerExtract } from './extract';
import { registerGameData } from './gameData';
import { registerModelSearch } from './modelSearch';
import { registerXdbLinks } from './xdbLinks';
import { registerXdbPreview } from './xdbPreview';
import { registerXdbProblems } from './xdbProblems';

export function registerHomm5(services: Services): void {
  registerArchiveFiles(services);
  registerArchiveViewer(services);
  registerExtract(services);
  registerGameData(services);
  registerModelSearch(services);
  registerXdbLinks(services);
  registerXdbPreview(services);
  registerXdbProblems(services);
}
