// VS Code lets an extension give a file an icon only through a language, so each kind of asset has one.
import { KIND_LABELS } from '../../src/asset/description';
import { FORMATS } from '../../src/catalog/formats';
import { formatsOf } from './when';

const iconOf = (kind: string) => ({ light: `./media/files/${kind}-light.svg`, dark: `./media/files/${kind}-dark.svg` });
const WAVEFRONT = './syntaxes/wavefront.language.json';

const TEXT_LANGUAGES = [
  {
    id: 'wavefront-obj',
    aliases: ['Wavefront OBJ'],
    extensions: ['.obj'],
    configuration: WAVEFRONT,
    icon: iconOf('mesh'),
  },
  { id: 'wavefront-mtl', aliases: ['Wavefront MTL'], extensions: ['.mtl'], configuration: WAVEFRONT },
  { id: 'xml', extensions: ['.xdb'] },
  {
    id: 'json',
    extensions: ['.gltf'],
    filenamePatterns: FORMATS.flatMap(({ output }) =>
      output?.isCookedOnly || output?.hasMips ? `*${output.extension}.meta` : [],
    ),
  },
  { id: 'jsonc', filenames: ['helio.json'] },
];

const TAKEN = [
  ...TEXT_LANGUAGES.flatMap(({ extensions = [] }) => extensions),
  ...FORMATS.flatMap(({ previewedExtensions = [] }) => previewedExtensions),
];

const ASSET_LANGUAGES = (['texture', 'mesh', 'terrain', 'archive'] as const).map((kind) => ({
  id: `helio-${kind}`,
  aliases: [`Helio ${KIND_LABELS[kind]}`],
  extensions: formatsOf(kind).flatMap(({ extensions = [] }) => extensions.filter((name) => !TAKEN.includes(name))),
  filenamePatterns: formatsOf(kind).flatMap(({ endings = [] }) => endings.map((ending) => `*${ending}`)),
  icon: iconOf(kind),
}));

export const LANGUAGES = [...TEXT_LANGUAGES, ...ASSET_LANGUAGES];
