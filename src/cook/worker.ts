// A cooking thread. It serves one run, so what its snapshot remembers stays true.
import { parentPort } from 'node:worker_threads';
import { disk } from '../io/disk';
import { withSource } from '../io/fileSystem';
import { dispatchTo, type Handlers } from '../io/rpc/peer';
import { connectThread } from '../io/rpc/threads';
import { useCores } from '../io/spareCores';
import { cookEach } from './cookOne';
import { type DigestCalls, digestOfSource } from './digests';
import type { CookWorkerCalls } from './execute';
import { Snapshot } from './snapshot';

let snapshot: Snapshot | undefined;

const handlers: Handlers<CookWorkerCalls & DigestCalls> = {
  cook({ jobs, settings, cores }) {
    useCores(cores);
    return cookEach((snapshot ??= new Snapshot(settings)), jobs);
  },
  digest: (path) => withSource(disk, path, digestOfSource),
};

if (!parentPort) throw new Error('This script runs only as a worker thread');
connectThread(parentPort, dispatchTo(handlers));
