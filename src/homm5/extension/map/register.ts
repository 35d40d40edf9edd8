import { registerCommand } from '../../../extension/commands';
import type { Services } from '../../../extension/services';
import { editMapCommand, newMapCommand, registerMapEditor } from './mapEditor';
import { exportPlanesCommand, reimportTerrainCommand } from './planeCommands';

const COMMANDS = {
  'helio.editMap': editMapCommand,
  'helio.newMap': newMapCommand,
  'helio.exportTerrainPlanes': exportPlanesCommand,
  'helio.reimportTerrain': reimportTerrainCommand,
};

export function registerMapMaking(services: Services): void {
  registerMapEditor(services);
  for (const [id, run] of Object.entries(COMMANDS))
    registerCommand(services, id, (argument?: unknown) => run(services, argument));
}
