import type { SurfaceChoice } from '../../export/formats';
import { registerCommand } from '../commands';
import type { Services } from '../services';
import { targetUri } from '../targets';
import { exportAs } from './exportAs';

export function registerExport(services: Services): void {
  // Menus pass the selection or the editor group second, which has neither a mip nor a face.
  registerCommand(services, 'helio.export', (target?: unknown, options?: SurfaceChoice) =>
    exportAs(services, targetUri(target), { mip: options?.mip, face: options?.face }),
  );
}
