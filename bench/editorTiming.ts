// Stopwatches for a real VS Code.
import { setTimeout as sleep } from 'node:timers/promises';
import { basename } from 'pathe';
import type { Frame } from 'playwright-core';
import { Workbench } from '../test/editor/harness/workbench';
import type { Row } from './suite';

export const USER_SETTINGS = {
  // The tests turn it on, and it checks every call.
  'helio.debug.webgl': false,
  // Otherwise code-server forks the extension host every few seconds to look for ports, which blocks it for 50 ms.
  'remote.autoForwardPortsSource': 'output',
};

/** Looking for the page costs processor time, so the search starts only after this share of the opening is over. */
const QUIET_MS = 700;

/** Measures in a window of its own. A failure comes after the rows that were taken before it. */
export async function* inWindow(measure: (vs: Workbench) => AsyncIterable<Row>): AsyncGenerator<Row> {
  const rows: Row[] = [];
  try {
    await Workbench.with({ settings: USER_SETTINGS }, async (vs) => {
      for await (const row of measure(vs)) rows.push(row);
    });
  } finally {
    yield* rows;
  }
}

export interface Opening {
  page: Frame;
  /** From the open command to the first drawn frame, which may be a coarse one. */
  firstPictureMs: number;
  readyMs: number;
}

export async function timeOpening(vs: Workbench, path: string, scheme = 'file'): Promise<Opening> {
  await vs.reset();
  const started = await vs.unobserved(async () => {
    await sleep(300); // The closed page's process has to go first.
    const now = await vs.inHost(
      (vscode, place) => {
        void vscode.commands.executeCommand('vscode.open', vscode.Uri.file(place.path).with({ scheme: place.scheme }));
        return Date.now();
      },
      { path, scheme },
    );
    await sleep(QUIET_MS);
    return now;
  });
  const page = await vs.viewer(path.endsWith('.empty') ? { viewer: 'empty' } : { fileName: basename(path) });
  const [picture, ready] = await page.evaluate(() =>
    ['picture', 'ready'].map(
      (name) => performance.timeOrigin + (performance.getEntriesByName(name).at(0)?.startTime ?? Infinity),
    ),
  );
  if (!Number.isFinite(ready)) throw new Error(`${path} did not open: ${await page.locator('body').innerText()}`);
  return { page, firstPictureMs: Math.min(picture, ready) - started, readyMs: ready - started };
}

export function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1];
}

/**
 * The longest that the extension host's main thread went without a turn of its event loop. On Linux, time that it only
 * waited for a processor is left out: software GL keeps every core busy, and a virtual machine is frozen now and then.
 */
export async function longestBlockMs(vs: Workbench, work: () => Promise<unknown>): Promise<number> {
  await vs.inHost((_vscode, _, { require, state }) => {
    const { readFileSync } = require('node:fs');
    const read = () => {
      const wall = performance.now();
      if (process.platform !== 'linux') return { worked: 0, unhindered: wall };
      const [workedNs, queuedNs] = readFileSync('/proc/thread-self/schedstat', 'utf8').split(' ');
      const stolenTicks = readFileSync('/proc/stat', 'utf8').split(/ +/, 9)[8];
      return { worked: workedNs / 1e6, unhindered: wall - queuedNs / 1e6 - stolenTicks * 10 };
    };
    const readings = (state.readings = [read()]);
    state.blockTimer = setInterval(() => readings.push(read()), 2);
  });
  await work();
  const readings = await vs.inHost((_vscode, _, { state }) => {
    clearInterval(state.blockTimer as NodeJS.Timeout);
    return state.readings as { worked: number; unhindered: number }[];
  });
  const blocks = readings.slice(1).map((now, before) => {
    // The kernel books a freeze at its next tick, a few readings later.
    const unhindered = Math.min(...readings.slice(before + 1, before + 6).map((later) => later.unhindered));
    return Math.max(now.worked - readings[before].worked, unhindered - readings[before].unhindered);
  });
  return blocks.reduce((longest, block) => Math.max(longest, block), 0);
}
