import type { State } from '../../cook/status';

interface StateLook {
  icon: string;
  /** A theme colour. */
  color?: string;
  /** In the Explorer. Only a state that asks for attention has one. */
  badge?: string;
}

const WARNING = 'list.warningForeground';

export const STATE_LOOKS: Record<State, StateLook> = {
  fresh: { icon: 'pass', color: 'testing.iconPassed' },
  stale: { icon: 'sync', color: WARNING, badge: 'S' },
  uncooked: { icon: 'circle-large-outline' },
  edited: { icon: 'edit', color: WARNING, badge: 'E' },
  foreign: { icon: 'question', badge: 'F' },
  orphan: { icon: 'debug-disconnect', color: 'list.deemphasizedForeground', badge: 'O' },
  blocked: { icon: 'error', color: 'list.errorForeground', badge: '!' },
  failed: { icon: 'error', color: 'list.errorForeground', badge: '!' },
  excluded: { icon: 'circle-slash' },
  checking: { icon: 'loading~spin' },
};
