import type { VNode } from 'preact';
import { Icon } from '../../shell/controls';
import { useAnswer } from '../../shell/useAnswer';
import { callEditor, type DocumentLink } from '../link';
import { FieldList } from './FieldList';

/** The map's own fields, under what it still lacks. Every map lacks something while it is made, so that is no warning. */
export function MapPanel({ version, link }: { version: string; link: DocumentLink }): VNode {
  const faults = useAnswer((stop) => callEditor('startFaults', undefined, stop), [version]);
  return (
    <div class="sections">
      {faults && (
        <ul class="faults" aria-label="What keeps the map from starting">
          {faults.map((fault) => (
            <li key={fault}>
              <Icon name="info" />
              {fault}
            </li>
          ))}
          {faults.length === 0 && <li class="muted">Each active player has a town or a hero, so the map can start.</li>}
        </ul>
      )}
      <FieldList target="map" version={version} link={link} />
    </div>
  );
}
