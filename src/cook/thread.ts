import { join } from 'pathe';
import { type Api, dispatchTo } from '../io/rpc/peer';
import { WorkerHandle } from '../io/rpc/threads';

/** One that runs worker.ts. The bundles lie side by side in dist. */
export function newCookThread<Calls extends Api<Calls>>(): WorkerHandle<Calls> {
  return new WorkerHandle(join(__dirname, 'cook-worker.js'), dispatchTo({}));
}
