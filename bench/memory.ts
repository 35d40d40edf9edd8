import { CLI, runProgram } from './suite';

/** In kB. On Linux, maxRSS starts at the size of the process that forked this one, and VmHWM does not. */
const PRINT_PEAK = `process.on('exit', () => console.log('\\n' + (process.platform === 'linux'
  ? /VmHWM:\\s*(\\d+)/.exec(fs.readFileSync('/proc/self/status', 'utf8'))[1]
  : process.resourceUsage().maxRSS)));`;

/** The peak memory of one run of the command, in MB. */
export function helioPeak(...parameters: string[]): number {
  // Commander reads argv differently when it sees -e in execArgv.
  const script = `const fs = require('node:fs'); process.execArgv = []; ${PRINT_PEAK} require(process.argv[1]);`;
  const output = runProgram(process.execPath, ['-e', script, CLI, ...parameters]);
  return (Number(output.trim().split('\n').at(-1)) * 1024) / 1e6;
}
