/**
 * The worker's jobs by area. Each module exports `jobs`, and is loaded when the first of them is asked for. A viewer's
 * may export `prepare` too.
 */
export const AREAS = {
  texture: () => import('../viewers/texture/jobs'),
  model: () => import('../viewers/model/jobs'),
  terrain: () => import('../homm5/viewer/jobs'),
  mapEditor: () => import('../homm5/mapEditor/jobs'),
  archive: () => import('../viewers/archive/jobs'),
  gallery: () => import('../viewers/gallery/jobs'),
  hex: () => import('../viewers/inspect/hexJobs'),
  inspect: () => import('../viewers/inspect/jobs'),
  objText: () => import('../formats/obj/extension/jobs'),
  homm5: () => import('../homm5/xdbText/jobs'),
  mod: () => import('../homm5/mod/jobs'),
  export: () => import('../export/jobs'),
  cook: () => import('../cook/jobs'),
  mapMaking: () => import('../homm5/planes/jobs'),
};

export type Area = keyof typeof AREAS;
export type JobsOf<A extends Area> = Awaited<ReturnType<(typeof AREAS)[A]>>['jobs'];
