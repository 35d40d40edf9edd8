// A cooking thread. It serves one run, so what its survey remembers stays true.
import { parentPort } from 'node:worker_threads';
import { dispatchTo, type Handlers } from '../io/rpc/peer';
import { connectThread } from '../io/rpc/threads';
import { cookOne } from './cookOne';
import type { CookWorkerCalls } from './pool';
import { Survey } from './survey';

let survey: Survey | undefined;

const handlers: Handlers<CookWorkerCalls> = {
  cook: ({ job, settings }) => cookOne((survey ??= new Survey(settings)), job),
};

if (!parentPort) throw new Error('This script runs only as a worker thread');
connectThread(parentPort, dispatchTo(handlers));
