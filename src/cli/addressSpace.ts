// Shared servers often limit a process's address space, and nearly every command needs WebAssembly.
import { spawnSync } from 'node:child_process';
import { SMALL_ADDRESS_SPACE_FLAG } from '../texture/kernels/wasm';
import { EXIT_FAILED } from './output';

export function lacksAddressSpace(): boolean {
  try {
    new WebAssembly.Memory({ initial: 0 });
    return false;
  } catch {
    return !process.execArgv.includes(SMALL_ADDRESS_SPACE_FLAG);
  }
}

/** Node takes the flag only at its start. Gives the exit status. */
export function rerunInSmallAddressSpace(): number {
  const parameters = [SMALL_ADDRESS_SPACE_FLAG, ...process.execArgv, ...process.argv.slice(1)];
  return spawnSync(process.execPath, parameters, { stdio: 'inherit' }).status ?? EXIT_FAILED;
}
