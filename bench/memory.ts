import { CLI, runProgram } from './suite';

/** An expression for its process's peak, in kB. On Linux, maxRSS starts at the size of the parent, and VmHWM does not. */
export const PEAK_KILOBYTES = `process.platform === 'linux'
  ? /VmHWM:\\s*(\\d+)/.exec(require('node:fs').readFileSync('/proc/self/status', 'utf8'))[1]
  : process.resourceUsage().maxRSS`;

/** The peak memory of one run of the command, in MB. */
export function helioPeak(...parameters: string[]): number {
  // Commander reads argv differently when it sees -e in execArgv.
  const script = `process.execArgv = []; process.on('exit', () => console.log('\\n' + (${PEAK_KILOBYTES}))); require(process.argv[1]);`;
  const output = runProgram(process.execPath, ['-e', script, CLI, ...parameters]);
  return (Number(output.trim().split('\n').at(-1)) * 1024) / 1e6;
}
