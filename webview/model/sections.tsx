// The side panel's sections under the outline.
import type { VNode } from 'preact';
import { useEffect, useMemo, useState } from 'preact/hooks';
import { countOf, type Fact, formatCount, formatNumber } from '../../src/asset/description';
import { type Material, numbersText } from '../../src/asset/model';
import { localPose } from '../../src/mesh/pose';
import type { ModelJobs } from '../../src/viewers/model/sceneMessages';
import { Checkbox } from '../shell/controls';
import { FactList, Section } from '../shell/panel';
import { DEFECTS } from './overlays';
import { call, type LoadedModel } from './loadModel';
import type { Moment } from './skinPose';
import { TexturePicture } from './TexturePicture';

export function MaterialSection({ material, model }: { material: Material; model: LoadedModel }): VNode {
  const { diffuse, specular, emissive, shininess, opacity, alphaMode, twoSided, lighting, maps, pbr } = material;
  const facts: (Fact | false | undefined)[] = [
    { label: pbr ? 'Base colour' : 'Diffuse', value: numbersText(diffuse, 3) },
    pbr && { label: 'Metallic', value: formatNumber(pbr.metallic, 3) },
    pbr && { label: 'Roughness', value: formatNumber(pbr.roughness, 3) },
    !pbr &&
      Math.max(...specular) > 0 && {
        label: 'Specular',
        value: `${numbersText(specular, 3)}; exponent ${formatNumber(shininess, 4)}`,
      },
    Math.max(...emissive) > 0 && { label: 'Emission', value: numbersText(emissive, 3) },
    opacity < 1 && { label: 'Opacity', value: formatNumber(opacity, 3) },
    alphaMode !== 'auto' && { label: 'Alpha', value: `${alphaMode}, ${twoSided ? 'two-sided' : 'one-sided'}` },
    lighting === 'unlit' && { label: 'Lighting', value: 'none' },
  ];
  return (
    <Section title="Material">
      <FactList facts={facts.filter((fact) => !!fact)} />
      {Object.entries(maps).map(([slot, { name, path }]) => (
        <p key={slot} class="material-map" title={path ?? name}>
          <TexturePicture model={model} path={path} />
          <span class="grow">
            <span class="muted">{`${slot[0].toUpperCase()}${slot.slice(1)} map`}</span>
            <br />
            {path ? path.slice(path.lastIndexOf('/') + 1) : `${name} (not found)`}
          </span>
        </p>
      ))}
    </Section>
  );
}

/** The bone's transform relative to its parent, at the moment that is shown. */
export function BoneSection({ model, bone, moment }: { model: LoadedModel; bone: number; moment?: Moment }): VNode {
  const { skeleton = [], mesh, bonesOnly } = model;
  const { name, parent } = skeleton[bone];
  const track = moment?.clip.tracks.filter((one) => one.bone === bone) ?? [];
  const { position, rotation, scale } = localPose(skeleton, { tracks: track }, moment?.time)[bone];
  const isSheared = scale.length === 9 && scale.some((value, at) => at % 4 !== 0 && Math.abs(value) > 1e-4);
  const moved = useMemo(
    () => mesh.skin?.weights.filter((weight, slot) => weight > 0 && mesh.skin?.bones[slot] === bone).length ?? 0,
    [mesh, bone],
  );
  const text = (values: readonly number[]): string => values.map((value) => Number(value.toFixed(4))).join(', ');
  const facts = [
    { label: 'Name', value: name },
    { label: 'Number', value: String(bone) },
    { label: 'Parent', value: skeleton[parent]?.name ?? 'none' },
    { label: 'Position', value: text(position) },
    { label: 'Rotation', value: text(rotation) },
    { label: 'Scale', value: text(scale.length === 9 && !isSheared ? [scale[0], scale[4], scale[8]] : scale) },
    ...(moment && track.length === 0 ? [{ label: 'In this clip', value: 'at rest' }] : []),
    ...(bonesOnly ? [] : [{ label: 'Moves', value: countOf(moved, 'vertex', 'vertices') }]),
  ];
  return (
    <Section title="Bone">
      <FactList facts={facts} />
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
