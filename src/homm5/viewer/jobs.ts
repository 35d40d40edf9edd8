import type { TerrainJobs } from './messages';
import { MapSession } from './mapSession';
import type { OpenDocument, ViewerContext, ViewerJobs } from '../../catalog/job';

const sessions = new WeakMap<OpenDocument, MapSession>();

function sessionOf({ document }: ViewerContext): MapSession {
  const session = sessions.get(document) ?? new MapSession();
  sessions.set(document, session);
  return session;
}

export async function prepare(context: ViewerContext): Promise<void> {
  await new MapSession().ground({}, context);
}

export const jobs: ViewerJobs<TerrainJobs> = {
  ground: (params, context) => sessionOf(context).ground(params, context),
  detail: (_, context) => sessionOf(context).detail(context),
  map: (params, context) => sessionOf(context).map(params, context),
  properties: (index, context) => sessionOf(context).properties(index),
  models: (params, context) => sessionOf(context).models(params, context),
};
