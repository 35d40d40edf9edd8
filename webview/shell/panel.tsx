// What side panels and cards are made of.
import type { ComponentChildren, VNode } from 'preact';
import type { Fact } from '../../src/asset/description';
import { Icon } from './controls';

/** A titled part of the side panel, which folds. */
export function Section({ title, children }: { title: string; children: ComponentChildren }): VNode {
  return (
    <details class="section" open>
      <summary>
        <Icon name="chevron-right" />
        {title}
      </summary>
      {children}
    </details>
  );
}

/** A path or a constant then wraps between its words. */
export const breakable = (text: string, places = /(?<=[/\\_])|(?=\()/): ComponentChildren =>
  text.split(places).map((part, index) => [part, <wbr key={index} />]);

export function FactList({ facts }: { facts: readonly Fact[] }): VNode {
  return (
    <dl class="facts">
      {facts.map(({ label, value }) => (
        <>
          <dt>{breakable(label)}</dt>
          <dd>{breakable(value)}</dd>
        </>
      ))}
    </dl>
  );
}
