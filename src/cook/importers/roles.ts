// What an image is for, where no option says: by its slot in a material, then by its name together with its pixels.
import type { Texture } from '../../asset/texture';
import { nameOf, withoutExtension } from '../../io/paths';
import type { FoundRole, Slot } from '../importer';
import { type Samples, sampleOf } from './samples';

/** Words of the last three kinds are also ordinary ones, as in `metal_door` and `robot_arm`. */
const WORDS = {
  color: 'albedo basecolor basecolour color colour col diffuse diff dif emissive emission emit',
  normal: 'normal normals normalmap normalgl normaldx nor norm nrm nrml nml nm ddn n',
  data: 'roughness metallic metalness glossiness smoothness ao occlusion ambientocclusion displacement disp heightmap bumpmap depthmap cavity curvature orm rma mra mrao metallicroughness splatmap flowmap sdf',
  grey: 'rough metal gloss height depth bump opacity alpha transparency thickness noise rgh r m h',
  mask: 'mask splat flow mr rm',
  packed: 'arm',
};

type WordKind = keyof typeof WORDS;

const KIND_OF_WORD = new Map(
  Object.entries(WORDS).flatMap(([kind, words]) => words.split(' ').map((word) => [word, kind as WordKind] as const)),
);

/** What may follow the telling word: a size, a number or a convention. */
const AFTERWORD = /^(\d+k?|gl|dx|ogl|opengl|directx|map|tex|texture|png|jpg|lod|var|v)$/;

/** The words that tell a use, the last first. */
function tellingWords(path: string): { word: string; kind: WordKind; isLast: boolean }[] {
  const words = (withoutExtension(nameOf(path)).match(/\d+[kK]?|[A-Z]+(?![a-z])|[A-Z]?[a-z]+/g) ?? [])
    .map((word) => word.toLowerCase())
    .filter((word) => !AFTERWORD.test(word))
    .reverse();
  return words.flatMap((word, fromEnd) => {
    const kind = KIND_OF_WORD.get(word);
    const isOrdinary = kind === 'grey' || kind === 'mask' || kind === 'packed' || word.length === 1;
    return kind && (!isOrdinary || (fromEnd === 0 && (word.length > 1 || words.length > 1)))
      ? { word, kind, isLast: fromEnd === 0 }
      : [];
  });
}

/** Enough where a name or a slot suggests it: many tools write short or leaning vectors. A blue sky has x below y. */
function mayBeNormals({ mean: [x, y, z], outward }: Samples): boolean {
  const lean = Math.max(Math.abs(x), Math.abs(y));
  return outward > 0.9 && lean < 0.35 && Math.abs(x - y) < 0.3 && z - lean > 0.3;
}

const isCentred = ({ mean: [x, y] }: Samples): boolean => Math.max(Math.abs(x), Math.abs(y)) < 0.12;

const areNormals = (samples: Samples): boolean =>
  samples.unitLength > 0.9 && samples.outward > 0.97 && isCentred(samples) && samples.mean[2] > 0.5;

/** BC5 cannot hold a vector that points inwards. */
const areObjectNormals = ({ unitLength, outward }: Samples): boolean => unitLength > 0.8 && outward < 0.9;

const lacksBlue = (samples: Samples): boolean => samples.mean[2] < -0.98 && isCentred(samples);

/** A sprite with rounded corners is on or off too, but its mips lose nothing. */
function isCutOut({ clear, solid, edgesInRow }: Samples): boolean {
  return solid > 0.35 * (1 - clear) && (clear > 0.25 || (clear > 0.02 && edgesInRow > 4));
}

function colorOrCutout(samples: Samples, reason: string): FoundRole {
  return isCutOut(samples) ? { name: 'cutout', reason: 'its alpha is on or off' } : { name: 'color', reason };
}

const ALPHA_AS_DATA: FoundRole = {
  name: 'color',
  reason: 'its material is opaque, so its alpha is kept as data',
  alphaIsData: true,
};

function roleInSlot(slot: Slot, samples: Samples): FoundRole {
  const reason = 'it is a material’s colour map';
  switch (slot) {
    case 'normal':
      return areObjectNormals(samples)
        ? { name: 'data', reason: 'it is a material’s normal map, but not in tangent space' }
        : { name: 'normal', reason: 'it is a material’s normal map' };
    case 'bump':
      return mayBeNormals(samples) || lacksBlue(samples)
        ? { name: 'normal', reason: 'it is a material’s bump map, and its pixels are vectors' }
        : { name: 'data', reason: 'it is a material’s bump map' };
    case 'data':
      return { name: 'data', reason: 'a material reads values from it' };
    case 'diffuse-cutout':
      return { name: 'cutout', reason: 'its material cuts out by alpha' };
    case 'diffuse-blended':
    case 'color':
      return { name: 'color', reason };
    case 'diffuse-opaque':
      return samples.solid === 1 ? { name: 'color', reason } : ALPHA_AS_DATA;
    case 'diffuse-solid':
      // Around a leaf there is one flat colour. Under a mask of shine or tint, the picture goes on.
      return samples.hiddenDetail < 0.25 ? colorOrCutout(samples, reason) : ALPHA_AS_DATA;
    case 'diffuse':
    case 'diffuse-and-data':
      return colorOrCutout(samples, reason);
  }
}

function roleByName(path: string, samples: Samples): FoundRole | undefined {
  const words = tellingWords(path);
  const says = (word: string): string => `its name says “${word}”`;
  // "stones_normal_height" has heights in its alpha, so a word for normals counts wherever it stands.
  const normal = words[0]?.kind !== 'color' && words.find(({ kind }) => kind === 'normal');
  if (normal && (mayBeNormals(samples) || lacksBlue(samples)))
    return { name: 'normal', reason: `${says(normal.word)}, and its pixels are vectors` };
  if (normal && areObjectNormals(samples) && samples.unitLength > 0.95)
    return { name: 'data', reason: `${says(normal.word)}, but it is not in tangent space` };
  for (const { word, kind, isLast } of words) {
    if (kind === 'color') return colorOrCutout(samples, says(word));
    // A whole word may describe a picture, as in "metallic_door", but an abbreviation does not.
    if (kind === 'data' && (isLast || word.length <= 4 || words.length > 1 || samples.isGrey))
      return { name: 'data', reason: says(word) };
    if (kind === 'grey' && samples.isGrey) return { name: 'data', reason: `${says(word)}, and it is grey` };
    if (kind === 'mask' && (samples.isGrey || samples.extremeBlue > 0.8)) return { name: 'data', reason: says(word) };
    // Occlusion is mostly bright, and a surface is mostly either metal or not.
    if (kind === 'packed' && samples.mean[0] > 0.2 && samples.extremeBlue > 0.6)
      return { name: 'data', reason: says(word) };
  }
  return undefined;
}

export function findRole(texture: Texture, path: string, slot: Slot | null): FoundRole {
  const samples = sampleOf(texture);
  const found = slot ? roleInSlot(slot, samples) : roleByName(path, samples);
  if (texture.isNormalMap || texture.channels === 'rg') {
    const fits = !samples.isFloat && isCentred(samples) && samples.withinCircle > 0.97;
    return (
      found ?? {
        name: texture.isNormalMap || fits ? 'normal' : 'data',
        reason: `it stores two channels as ${texture.storedAs}`,
      }
    );
  }
  const isLight = !found || found.name === 'color' || found.name === 'cutout';
  if (isLight && samples.isFloat) return { name: 'hdr', reason: 'it stores floating-point values' };
  if (found) return found;
  if (areNormals(samples)) return { name: 'normal', reason: 'its pixels are unit vectors' };
  if (texture.channels === 'l' && (texture.maxValue > 255 || texture.pixelFormat === 'bc4'))
    return { name: 'data', reason: `it stores one channel as ${texture.storedAs}` };
  return colorOrCutout(samples, 'the default');
}
