import { type Fact, firstFew, formatCount } from '../../asset/description';
import type { Diagnostic } from '../../asset/diagnostics';
import type { DecodeContext, FormatInput, FormatReader } from '../../asset/format';
import type { Material, Model } from '../../asset/model';
import { decodeText } from '../../io/text';
import { readWhole, withDependencies } from '../dependencies';
import { quoted } from '../faults';
import { Accessors, readBufferFiles } from './accessors';
import { assembleScene } from './assemble';
import { CHUNK_HEADER_BYTES, GLB_HEADER_BYTES } from './constants';
import { Gltf, jsonEnd } from './document';
import { readMaterials, type SceneMaterials } from './materials';
import { records } from './records';
import { nodesOf, type SceneNode } from './scene';
import { dataOf } from './uris';

const DRAWN_EXTENSIONS = new Set([
  'KHR_draco_mesh_compression',
  'KHR_meshopt_compression',
  'EXT_meshopt_compression',
  'KHR_mesh_quantization',
  'EXT_mesh_gpu_instancing',
  'KHR_texture_transform',
  'KHR_texture_basisu',
  'EXT_texture_webp',
  'MSFT_texture_dds',
  'KHR_materials_unlit',
  'KHR_materials_emissive_strength',
]);

/** These change how a model looks, and never its shape, so it is drawn without them even if the file requires them. */
const OF_THE_LOOK = /_(materials|lights|texture|animation|xmp)(_|$)/;
const LISTED_EXTENSIONS = 12;

const listed = (names: string[]): string => firstFew(names.map(quoted), LISTED_EXTENSIONS);

/** What is in the file but not in the model. */
function leftOut(gltf: Gltf, nodes: readonly SceneNode[]): Diagnostic[] {
  const { extensionsUsed, scenes, scene = 0 } = gltf.json;
  const primitives = [...new Set(nodes.map(({ mesh }) => mesh))].flatMap((mesh) => mesh?.primitives ?? []);
  const extensions = extensionsUsed.filter((name) => !DRAWN_EXTENSIONS.has(name));
  const causes: [object | false | undefined, string][] = [
    [
      extensions.length > 0 && extensionsUsed,
      `The model is read without what these extensions add: ${listed(extensions)}.`,
    ],
    [
      primitives.find(({ targets }) => targets?.length),
      'Morph targets stay at their default weights: clips do not move them.',
    ],
    [
      primitives.find(({ attributes }) => 'JOINTS_1' in attributes),
      'Each vertex follows only the first four of its joints.',
    ],
    [
      scenes.length > 1 && scenes,
      `The file has ${formatCount(scenes.length)} scenes, and only its default one, scenes[${scene}], is read.`,
    ],
  ];
  return causes.flatMap(([owner, message]) => (owner ? [gltf.warning(owner, message)] : []));
}

function factsOf({ json }: Gltf, { nodes = [] }: Model): Fact[] {
  const counts = {
    Nodes: nodes.length,
    Meshes: json.meshes.length,
    Materials: json.materials.length,
    Images: json.images.length,
  };
  return [
    ...Object.entries(counts).map(([label, count]) => ({ label, value: count > 0 ? formatCount(count) : '' })),
    { label: 'Extensions', value: firstFew(json.extensionsUsed, LISTED_EXTENSIONS) },
    { label: 'Made by', value: json.asset.generator.slice(0, 200) },
  ].filter(({ value }) => value !== '');
}

/** Reading has three steps, and only the second asks for other files. */
class Reading {
  private readonly gltf: Gltf;
  private readonly nodes: SceneNode[];

  constructor(private readonly bytes: Uint8Array) {
    const gltf = (this.gltf = new Gltf(bytes));
    const unknown = gltf.json.extensionsRequired.filter(
      (name) => !DRAWN_EXTENSIONS.has(name) && !OF_THE_LOOK.test(name),
    );
    if (unknown.length > 0)
      gltf.fail(
        gltf.json.extensionsRequired,
        `names ${listed(unknown)}, which Helio does not read. Export the model without it.`,
      );
    this.nodes = nodesOf(gltf);
  }

  materials(context: DecodeContext): SceneMaterials {
    return readMaterials(this.gltf, this.nodes, context);
  }

  link(context: DecodeContext): [SceneMaterials, (Uint8Array | undefined)[]] {
    return [this.materials(context), readBufferFiles(this.gltf, context)];
  }

  finish([materials, buffers]: ReturnType<Reading['link']>, diagnostics: Diagnostic[]): Model {
    const { gltf, nodes } = this;
    const accessors = new Accessors(gltf, buffers, this.bytes.length);
    const model = assembleScene(nodes, accessors, materials);
    if (!model.bounds && !model.skeleton)
      gltf.fail(gltf.json, 'has no geometry in its scene. Was anything selected when it was exported?');
    for (const [path, image] of materials.embedded) {
      const file = image.bufferView === undefined ? dataOf(image.uri ?? '') : accessors.view(image.bufferView, image);
      accessors.spend(file.length, image);
      // A copy, which does not keep the whole file in memory.
      (model.images ??= new Map()).set(path, new Uint8Array(file));
    }
    diagnostics.push(...leftOut(gltf, nodes));
    const data = {
      lineSegments: model.lines.length / 2,
      points: model.points.length,
      extensions: gltf.json.extensionsUsed,
    };
    return { ...model, facts: factsOf(gltf, model), data };
  }
}

function decodeBytes(bytes: Uint8Array, context: DecodeContext): Model {
  const reading = new Reading(bytes);
  return reading.finish(reading.link(context), context.diagnostics);
}

async function decode(input: FormatInput): Promise<Model> {
  const reading = new Reading(await readWhole(input.source));
  return reading.finish(await withDependencies(input, (context) => reading.link(context)), input.diagnostics);
}

function materials(bytes: Uint8Array, context: DecodeContext): Material[] {
  const end = jsonEnd(bytes);
  const json = end === undefined ? bytes : bytes.subarray(GLB_HEADER_BYTES + CHUNK_HEADER_BYTES, end);
  // Most GLBs name no image file, and a look at the text costs far less than checking it.
  const text = decodeText(json);
  const namesFiles = text.includes('"images"') && /"uri"\s*:\s*"(?!data:)/.test(text);
  return namesFiles ? new Reading(json).materials(context).materials : [];
}

export const reader: FormatReader = { decodeBytes, decode, materials, materialBytes: jsonEnd, records };
