import type { TestProject } from 'vitest/node';
import { startSession } from './session';

/** One window serves every test file, since starting it takes longer than most of them. */
export default async function setup(project: TestProject) {
  const { address, stop } = await startSession();
  project.provide('session', address);
  return stop;
}
