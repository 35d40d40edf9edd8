import type { Services } from '../../../extension/services';
import { registerGameData } from './gameData';
import { registerModelSearch } from './modelSearch';
import { registerXdbLinks } from './xdbLinks';
import { registerXdbPreview } from './xdbPreview';
import { registerXdbProblems } from './xdbProblems';

export function registerHomm5(services: Services): void {
  registerGameData(services);
  registerModelSearch(services);
  registerXdbLinks(services);
  registerXdbPreview(services);
  registerXdbProblems(services);
}
