import { mkdtempSync, rmSync } from 'node:fs';
import { join } from 'pathe';
import { test as base, expect, inject } from 'vitest';
import { Workbench } from './workbench';

let shared: Promise<Workbench> | undefined;

/** Gives a test the shared window and a new folder in its workspace. A GL error or page exception fails the test. */
export const test = base.extend<{ vs: Workbench; folder: string }>({
  // eslint-disable-next-line no-empty-pattern -- Vitest reads a fixture's dependencies from this pattern.
  vs: async ({}, use) => {
    const workbench = await (shared ??= Workbench.connect(inject('session')));
    await use(workbench);
    expect(await workbench.reset()).toEqual([]);
  },
  folder: async ({ vs }, use) => {
    const folder = join(mkdtempSync(join(vs.address.workspace, 'test-')));
    await use(folder);
    const faults = await vs.reset();
    rmSync(folder, { recursive: true, force: true });
    expect(faults).toEqual([]);
  },
});
