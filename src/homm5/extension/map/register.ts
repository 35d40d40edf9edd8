import { registerCommand } from '../../../extension/commands';
import type { Services } from '../../../extension/services';
import { exportPlanesCommand, reimportTerrainCommand } from './planeCommands';

export function registerMapMaking(services: Services): void {
  const commands = { exportTerrainPlanes: exportPlanesCommand, reimportTerrain: reimportTerrainCommand };
  for (const [name, run] of Object.entries(commands))
    registerCommand(services, `helio.${name}`, (argument?: unknown) => run(services, argument));
}
