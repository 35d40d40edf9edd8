// Reads a model's skeleton file and the animation files of its clips. A fault in one leaves the model still.
import type { Clip } from '../../asset/animation';
import { formatBytes } from '../../asset/description';
import { type Diagnostic, toDiagnostic } from '../../asset/diagnostics';
import type { Model } from '../../asset/model';
import { withSource } from '../../io/fileSystem';
import { readGrannyFile } from '../granny/container';
import { clipOf, type GrannyContent, type GrannySkeleton, readGranny } from '../granny/content';
import type { Documents, XdbNode } from '../xdb/documents';
import { childNumber } from '../xdb/xml';
import type { ClipReference } from './search';

/** Of one model's animation files together, decompressed. A creature has about 10 MB. */
const MAX_CLIP_BYTES = 256_000_000;

export type ModelAnimation = Pick<Model, 'skeleton' | 'clips' | 'missingClips' | 'isPartial'>;

async function readPart<Part extends 'skeleton' | 'animation'>(
  documents: Documents,
  file: string,
  part: Part,
): Promise<GrannyContent | undefined> {
  const { files, diagnostics } = documents.input;
  const found: Diagnostic[] = [];
  try {
    const content = readGranny(await withSource(files, file, readGrannyFile), found);
    if (content[part]) return content;
    found.push({ severity: 'warning', message: `The ${part} file holds no ${part}.` });
  } catch (error) {
    const cause = toDiagnostic(error);
    found.push({
      ...cause,
      severity: 'warning',
      message: `The ${part} file cannot be read, so it moves nothing. ${cause.message}`,
    });
  } finally {
    diagnostics.push(...found.map((diagnostic) => ({ ...diagnostic, file })));
  }
  return undefined;
}

/** How the game plays a clip, by its `BasicSkelAnim` element and its name. */
export function playbackOf({ element }: XdbNode, name: string): Pick<Clip, 'speed' | 'velocity' | 'holdsEnd'> {
  const movement = childNumber(element, 'MovementSpeed');
  return {
    speed: Math.max(0, childNumber(element, 'SpeedFactor')) || 1,
    velocity: movement === 0 ? undefined : [0, -movement, 0],
    holdsEnd: /^death/i.test(name),
  };
}

async function readClips(
  documents: Documents,
  skeleton: GrannySkeleton,
  references: ClipReference[],
): Promise<ModelAnimation> {
  const { diagnostics, task } = documents.input;
  const clips: Clip[] = [];
  /** For each name, the files that it stands for. Two sets may give it different ones. */
  const filesByName = new Map<string, string[]>();
  let bytes = 0;
  for (const { name, from, reference } of references) {
    task.signal.throwIfAborted();
    const node = await documents.follow(from, reference, 'BasicSkelAnim');
    const path = node && (await documents.binaryOf(node, 'animation'))?.path;
    const known = filesByName.get(name) ?? [];
    if (!node || !path || known.includes(path)) continue;
    filesByName.set(name, [...known, path]);
    const { animation, container } = (await readPart(documents, path, 'animation')) ?? {};
    if (!animation || !container) continue;
    if ((bytes += container.sections.reduce((sum, { size }) => sum + size, 0)) > MAX_CLIP_BYTES) {
      const message = `The clips from ${name} on are not read: together they pass the limit of ${formatBytes(MAX_CLIP_BYTES)}.`;
      diagnostics.push({ severity: 'warning', message });
      break;
    }
    const clip = clipOf(known.length > 0 ? `${name}.${known.length + 1}` : name, animation, skeleton);
    clips.push({ ...clip, ...playbackOf(node, name) });
    if (clip.tracks.length * 2 >= skeleton.bones.length) continue;
    const message = `The clip ${clip.name} moves only ${clip.tracks.length} of the ${skeleton.bones.length} bones. It seems made for another model.`;
    diagnostics.push({ severity: 'warning', message, file: path });
  }
  const missing = references.filter(
    ({ name, reference }) => reference?.href && !clips.some((clip) => clip.name === name),
  );
  return { clips, missingClips: [...new Set(missing.map(({ name }) => name))] };
}

/** A set with missing clips is the ordinary case, so they are listed, and `documents` should not report them. */
export async function readAnimation(
  documents: Documents,
  skeletonPath: string,
  findClips: () => Promise<ClipReference[]>,
): Promise<ModelAnimation> {
  const skeleton = (await readPart(documents, skeletonPath, 'skeleton'))?.skeleton;
  return skeleton ? { skeleton: skeleton.bones, ...(await readClips(documents, skeleton, await findClips())) } : {};
}
