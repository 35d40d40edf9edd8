// A cooking thread. It serves one run, so what its snapshot remembers stays true.
import { parentPort } from 'node:worker_threads';
import { dispatchTo, type Handlers } from '../io/rpc/peer';
import { connectThread } from '../io/rpc/threads';
import { cookEach } from './cookOne';
import type { CookWorkerCalls } from './execute';
import { Snapshot } from './snapshot';

let snapshot: Snapshot | undefined;

const handlers: Handlers<CookWorkerCalls> = {
  cook: ({ jobs, settings }) => cookEach((snapshot ??= new Snapshot(settings)), jobs),
};

if (!parentPort) throw new Error('This script runs only as a worker thread');
connectThread(parentPort, dispatchTo(handlers));
