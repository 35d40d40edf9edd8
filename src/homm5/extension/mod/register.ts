import { registerCommand } from '../../../extension/commands';
import type { Services } from '../../../extension/services';
import { registerGameData } from './gameData';
import { registerModelSearch } from './modelSearch';
import { packMapCommand } from './packCommand';
import { registerXdbLinks } from './xdbLinks';
import { registerXdbPreview } from './xdbPreview';
import { registerXdbProblems } from './xdbProblems';

export function registerHomm5(services: Services): void {
  registerCommand(services, 'helio.packMap', (argument?: unknown) => packMapCommand(services, argument));
  registerGameData(services);
  registerModelSearch(services);
  registerXdbLinks(services);
  registerXdbPreview(services);
  registerXdbProblems(services);
}
