import { registerCommand } from '../../../extension/commands';
import type { Services } from '../../../extension/services';
import { packMapCommand } from '../mod/packCommand';
import { exportPlanesCommand, reimportTerrainCommand } from './planeCommands';

export function registerMapMaking(services: Services): void {
  const commands = { exportTerrainPlanes: exportPlanesCommand, reimportTerrain: reimportTerrainCommand };
  for (const [name, run] of Object.entries(commands))
    registerCommand(services, `helio.${name}`, (argument?: unknown) => run(services, argument));
  registerCommand(services, 'helio.packMap', (argument?: unknown) => packMapCommand(services, argument));
}
