// Shared servers often limit a process's address space, and nearly every command needs WebAssembly.
import { spawn } from 'node:child_process';
import { readStartOnDisk } from '../io/disk';
import { SMALL_ADDRESS_SPACE_FLAG } from '../texture/kernels/wasm';
import { EXIT_FAILED } from './output';

const ENDING_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** Any limit may be too low, as each thread and each JPEG reserves anew. Only Linux enforces one. */
export function lacksAddressSpace(): boolean {
  if (process.platform !== 'linux' || process.execArgv.includes(SMALL_ADDRESS_SPACE_FLAG)) return false;
  try {
    const limits = Buffer.alloc(4096);
    readStartOnDisk('/proc/self/limits', limits);
    return /^Max address space +\d/m.test(limits.toString());
  } catch {
    return false; // A sandbox without /proc.
  }
}

/** Node takes the flag only at its start. This process then ends as the new one does. */
export function rerunInSmallAddressSpace(): void {
  const parameters = [SMALL_ADDRESS_SPACE_FLAG, ...process.execArgv, ...process.argv.slice(1)];
  const child = spawn(process.execPath, parameters, { stdio: 'inherit' });
  for (const signal of ENDING_SIGNALS) process.on(signal, () => child.kill(signal));
  child.on('exit', (status, signal) => {
    process.exitCode = status ?? EXIT_FAILED;
    if (signal) process.removeAllListeners(signal).kill(process.pid, signal);
  });
}
