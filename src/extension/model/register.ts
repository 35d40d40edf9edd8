import type { SurfaceChoice } from '../../export/formats';
import { registerCommand, targetUri } from '../commands';
import type { Services } from '../services';
import { exportAs } from './exportAs';

export function registerModelTools(services: Services): void {
  // Menus pass the selection or the editor group second, which has neither a mip nor a face.
  registerCommand(services, 'helio.export', (target?: unknown, options?: SurfaceChoice) =>
    exportAs(services, targetUri(target), { mip: options?.mip, face: options?.face }),
  );
}
