// The side panel's sections under the outline.
import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { type Fact, formatCount, formatNumber } from '../../src/asset/description';
import type { Material, Vec3 } from '../../src/asset/model';
import type { ModelJobs } from '../../src/viewers/model/sceneMessages';
import { Checkbox, FactList, Section } from '../shell/controls';
import { DEFECTS } from './overlays';
import { call, type LoadedModel } from './loadModel';

export function numbersText(values: Vec3, digits: number): string {
  return values.map((value) => formatNumber(value, digits)).join(', ');
}

export function MaterialSection({ material }: { material: Material }): VNode {
  const { diffuse, specular, emissive, shininess, opacity, alphaMode, twoSided, lighting, maps } = material;
  const facts: (Fact | false)[] = [
    { label: 'Diffuse', value: numbersText(diffuse, 3) },
    Math.max(...specular) > 0 && {
      label: 'Specular',
      value: `${numbersText(specular, 3)}; exponent ${formatNumber(shininess, 4)}`,
    },
    Math.max(...emissive) > 0 && { label: 'Emission', value: numbersText(emissive, 3) },
    opacity < 1 && { label: 'Opacity', value: formatNumber(opacity, 3) },
    alphaMode !== 'auto' && { label: 'Alpha', value: `${alphaMode}, ${twoSided ? 'two-sided' : 'one-sided'}` },
    lighting === 'unlit' && { label: 'Lighting', value: 'none' },
    ...Object.entries(maps).map(([slot, { name, path }]) => ({
      label: `${slot[0].toUpperCase()}${slot.slice(1)} map`,
      value: path ? path.slice(path.lastIndexOf('/') + 1) : `${name} (not found)`,
    })),
  ];
  return (
    <Section title="Material">
      <FactList facts={facts.filter((fact) => fact !== false)} />
    </Section>
  );
}

type Counts = ModelJobs['defectCounts']['result'];

interface DefectsSectionProps {
  model: LoadedModel;
  isShown: boolean;
  onShow: (isShown: boolean) => void;
}

/** A large model's defects take seconds to count, so that waits until they are asked for. */
export function DefectsSection({ model, isShown, onShow }: DefectsSectionProps): VNode {
  const [counted, setCounted] = useState<{ model: LoadedModel; counts?: Counts }>();
  const isWanted = isShown || !model.coarse;
  useEffect(() => {
    const stop = new AbortController();
    const count = async (): Promise<void> => {
      let counts: Counts | undefined;
      try {
        counts = await call('defectCounts', undefined, { signal: stop.signal });
      } finally {
        if (!stop.signal.aborted) setCounted({ model, counts });
      }
    };
    if (isWanted) void count();
    return () => stop.abort();
  }, [model, isWanted]);
  const counts = counted?.model === model ? counted.counts : undefined;
  return (
    <Section title="Defects">
      <div class="defects">
        {(Object.keys(DEFECTS) as (keyof Counts)[]).map((kind) => (
          <p key={kind}>
            <span class="swatch" style={{ background: DEFECTS[kind].color }} />
            <span class="grow">{DEFECTS[kind].label}</span>
            <output aria-label={DEFECTS[kind].label}>
              {counts ? formatCount(counts[kind]) : isWanted && counted?.model !== model ? '…' : '?'}
            </output>
          </p>
        ))}
        <Checkbox
          label={counts || isWanted ? 'Show on the model' : 'Count and show'}
          checked={isShown}
          onChange={onShow}
        />
      </div>
    </Section>
  );
}
