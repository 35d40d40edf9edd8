// PLACEHOLDER
import type { JobContext } from './job';

export const jobs = {
  async example({ path }: { path: string }, context: JobContext): Promise<number> {
    return (await context.open(path)).size;
  },
};
