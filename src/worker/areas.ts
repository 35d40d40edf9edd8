/**
 * The worker's jobs by area. Each module exports `jobs`, and is loaded when the first of them is asked for. A viewer's
 * may export `prepare` too.
 */
export const AREAS = {
  texture: () => import('./textureJobs'),
  model: () => import('./modelJobs'),
  terrain: () => import('./terrainJobs'),
  archive: () => import('./archiveJobs'),
  hex: () => import('./hexJobs'),
  inspect: () => import('./inspectJobs'),
  objText: () => import('./objTextJobs'),
  homm5: () => import('./homm5Jobs'),
  export: () => import('./exportJobs'),
  cook: () => import('./cookJobs'),
  mapMaking: () => import('./mapMakingJobs'),
};

export type Area = keyof typeof AREAS;
export type JobsOf<A extends Area> = Awaited<ReturnType<(typeof AREAS)[A]>>['jobs'];
