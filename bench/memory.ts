import { CLI, runProgram } from './suite';

/** The peak memory of one run of the command, in MB. */
export function helioPeak(...parameters: string[]): number {
  const script = `process.on('exit', () => console.log(process.resourceUsage().maxRSS)); require(process.argv[1]);`;
  // Commander reads argv differently when it sees -e in execArgv.
  const output = runProgram(process.execPath, ['-e', `process.execArgv = []; ${script}`, CLI, ...parameters]);
  return (Number(output.trim().split('\n').at(-1)) * 1024) / 1e6;
}
