import { registerCommand } from '../../../extension/commands';
import type { Services } from '../../../extension/services';
import { packMapCommand } from '../mod/packCommand';
import { exportPlanesCommand, reimportTerrainCommand } from './planeCommands';

export function registerMapMaking(services: Services): void {
  registerCommand(services, 'helio.exportTerrainPlanes', (argument?: unknown) =>
    exportPlanesCommand(services, argument),
  );
  registerCommand(services, 'helio.reimportTerrain', (argument?: unknown) =>
    reimportTerrainCommand(services, argument),
  );
  registerCommand(services, 'helio.packMap', (argument?: unknown) => packMapCommand(services, argument));
}
