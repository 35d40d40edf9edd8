import { AssetError } from '../asset/diagnostics';
import { type ColourProfile, isFloatFormat, type Texture } from '../asset/texture';
import { decodedTexture, rescale } from './pixels';

const sizeText = ({ width, height, surfaces }: Texture): string =>
  surfaces.length > 1 ? 'several pictures' : `${width} × ${height}`;

const kindOf = ({ pixelFormat, linear, isPremultiplied }: Texture): string =>
  `${isPremultiplied ? 'premultiplied ' : ''}${isFloatFormat(pixelFormat) ? 'float' : linear ? 'linear' : 'sRGB'}`;

function checkFaces(faces: readonly Texture[]): void {
  const [first] = faces;
  for (const [index, face] of faces.entries()) {
    const found = (textOf: (face: Texture) => string): string =>
      `face ${index + 1} is ${textOf(face)}${index > 0 ? ` and the first is ${textOf(first)}` : ''}.`;
    if (sizeText(face) !== `${first.width} × ${first.width}`)
      throw new AssetError(`The faces of a cube map must be squares of one size, but ${found(sizeText)}`);
    if (kindOf(face) !== kindOf(first))
      throw new AssetError(`The faces of a cube map must hold one kind of value, but ${found(kindOf)}`);
  }
}

/** Each face is converted by its own profile. */
function profileOf(faces: readonly Texture[]): ColourProfile | undefined {
  const bytes = faces.find((face) => face.profile)?.profile?.bytes;
  return (
    bytes && {
      bytes,
      toSrgb: (diagnostics) =>
        cubeOf(faces.map((face) => ({ ...(face.profile?.toSrgb(diagnostics) ?? face), profile: undefined }))),
    }
  );
}

/** One texture of six, in the order +X, -X, +Y, -Y, +Z, -Z. */
export function cubeOf(faces: readonly Texture[]): Texture {
  checkFaces(faces);
  const decoded = faces.map(decodedTexture);
  const deepest = decoded.reduce((most, face) => (face.maxValue > most.maxValue ? face : most));
  const surfaces = decoded.map(({ surfaces: [[top]], maxValue }) => [
    maxValue === deepest.maxValue ? top : rescale(top, maxValue, deepest.maxValue),
  ]);
  const channels = faces.every((face) => face.channels === deepest.channels) ? deepest.channels : 'rgba';
  const badSamples = faces.find((face) => face.badSamples)?.badSamples;
  return { ...deepest, channels, surfaces, isCube: true, badSamples, profile: profileOf(faces) };
}
