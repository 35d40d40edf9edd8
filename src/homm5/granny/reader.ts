// A skeleton or an animation on its own is a model made of lines, which join its bones and move with them.
import type { Bone } from '../../asset/animation';
import type { Diagnostic } from '../../asset/diagnostics';
import type { FormatReader } from '../../asset/format';
import { describeModel, type Model } from '../../asset/model';
import { sequence } from '../../mesh/arrays';
import { boundsOf } from '../../mesh/bounds';
import { translation, worldMatrices } from '../../mesh/pose';
import { checkContainer, COMPRESSIONS, decompressed, readContainer, readGrannyFile } from './container';
import { clipOf, readGranny } from './content';
import { grannyRecords } from './records';

function linesOf(bones: Bone[]): Model {
  const places = worldMatrices(bones).map((matrix) => matrix.slice(12, 15));
  const positions = Float32Array.from(places.flat());
  const lines = Uint32Array.from(bones.flatMap(({ parent }, bone) => (parent < 0 ? [] : [parent, bone])));
  const perBone = (first: (bone: number) => number): number[] => bones.flatMap((_, bone) => [first(bone), 0, 0, 0]);
  const part = { object: 'Skeleton', material: -1, first: 0 };
  return {
    kind: 'mesh',
    upAxis: 'z',
    origin: [0, 0, 0],
    positions,
    triangles: new Uint32Array(),
    lines,
    points: sequence(bones.length),
    parts: [
      { ...part, group: 'Bones', primitive: 'lines', count: lines.length / 2 },
      { ...part, group: 'Joints', primitive: 'points', count: bones.length },
    ],
    materials: [],
    bounds: boundsOf(positions),
    skin: { bones: Uint16Array.from(perBone((bone) => bone)), weights: Float32Array.from(perBone(() => 1)) },
    // The stored matrices are for a mesh. These take each vertex to its bone, even one that is scaled to nothing.
    skeleton: bones.map((bone, index) => ({ ...bone, inverseBind: translation(places[index].map((value) => -value)) })),
  };
}

export function decodeGranny(bytes: Uint8Array, diagnostics: Diagnostic[]): Model {
  const { container, skeleton = { name: '', bones: [] }, animation } = readGranny(bytes, diagnostics);
  const { version, sections } = container;
  const sectionCompression = sections.map(({ compression }) => compression);
  const used = COMPRESSIONS.filter((_, method) => method > 0 && sectionCompression.includes(method));
  return {
    ...linesOf(skeleton.bones),
    bonesOnly: animation ? 'animation' : 'skeleton',
    clips: animation && [clipOf('animation', animation, skeleton)],
    facts: [
      { label: 'Version', value: String(version) },
      { label: 'Sections', value: String(sections.length) },
      { label: 'Compression', value: used.join(', ') || 'none' },
    ],
    data: { version, sectionCompression },
  };
}

export const reader: FormatReader = {
  decodeBytes: (bytes, { diagnostics }) => decodeGranny(bytes, diagnostics),
  decode: async ({ source, diagnostics }) => decodeGranny(await readGrannyFile(source), diagnostics),
  peek: async ({ source }) => describeModel(decodeGranny(await readGrannyFile(source), [])),
  records: grannyRecords,
  async decompress(source) {
    const container = readContainer(await readGrannyFile(source));
    checkContainer(container);
    return decompressed(container).bytes;
  },
};
