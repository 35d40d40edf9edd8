// Vulkan's pixel formats, by which a KTX2 file names its own.
import { dxgiStorage } from '../dds/pixelFormat';
import { numberStorage } from '../surfaces/uncompressed';
import { plainStorage, type Storage } from '../surfaces/layout';

const INTEGERS = 'UNORM SNORM USCALED SSCALED UINT SINT';

/** Each layout with each type. */
function namesOf(layouts: string, types: string, ending = ''): string[] {
  return layouts.split(' ').flatMap((layout) => types.split(' ').map((type) => `${layout}_${type}${ending}`));
}

const rgbaOf = (bits: number): string => 'R# R#G# R#G#B# R#G#B#A#'.replaceAll('#', String(bits));

/** By their numbers. */
export const VK_FORMATS = [
  'UNDEFINED',
  'R4G4_UNORM_PACK8',
  ...namesOf('R4G4B4A4 B4G4R4A4 R5G6B5 B5G6R5 R5G5B5A1 B5G5R5A1 A1R5G5B5', 'UNORM', '_PACK16'),
  ...namesOf('R8 R8G8 R8G8B8 B8G8R8 R8G8B8A8 B8G8R8A8', `${INTEGERS} SRGB`),
  ...namesOf('A8B8G8R8', `${INTEGERS} SRGB`, '_PACK32'),
  ...namesOf('A2R10G10B10 A2B10G10R10', INTEGERS, '_PACK32'),
  ...namesOf(rgbaOf(16), `${INTEGERS} SFLOAT`),
  ...namesOf(`${rgbaOf(32)} ${rgbaOf(64)}`, 'UINT SINT SFLOAT'),
  ...namesOf('B10G11R11 E5B9G9R9', 'UFLOAT', '_PACK32'),
  ...'D16_UNORM X8_D24_UNORM_PACK32 D32_SFLOAT S8_UINT D16_UNORM_S8_UINT D24_UNORM_S8_UINT D32_SFLOAT_S8_UINT'.split(
    ' ',
  ),
  ...namesOf('BC1_RGB BC1_RGBA BC2 BC3', 'UNORM SRGB', '_BLOCK'),
  ...namesOf('BC4 BC5', 'UNORM SNORM', '_BLOCK'),
  ...namesOf('BC6H', 'UFLOAT SFLOAT', '_BLOCK'),
  ...namesOf('BC7 ETC2_R8G8B8 ETC2_R8G8B8A1 ETC2_R8G8B8A8', 'UNORM SRGB', '_BLOCK'),
  ...namesOf('EAC_R11 EAC_R11G11', 'UNORM SNORM', '_BLOCK'),
  ...namesOf('4x4 5x4 5x5 6x5 6x6 8x5 8x6 8x8 10x5 10x6 10x8 10x10 12x10 12x12', 'UNORM SRGB', '_BLOCK').map(
    (name) => `ASTC_${name}`,
  ),
];

/** Where Direct3D's name does not follow from Vulkan's. */
const DXGI_NAMES: Partial<Record<string, string>> = {
  B10G11R11_UFLOAT_PACK32: 'R11G11B10_FLOAT',
  E5B9G9R9_UFLOAT_PACK32: 'R9G9B9E5_SHAREDEXP',
  BC6H_UFLOAT_BLOCK: 'BC6H_UF16',
  BC6H_SFLOAT_BLOCK: 'BC6H_SF16',
};

/** Undefined for one that is not read. */
export function storageOf(name: string): Storage | undefined {
  if (DXGI_NAMES[name]) return dxgiStorage(DXGI_NAMES[name], name);
  const [, layout, type, ending = ''] = /^(.+)_(UNORM|SNORM|SRGB|SFLOAT)(_PACK\d+|_BLOCK)?$/.exec(name) ?? [];
  if (!layout || /64|^D|^X/.test(layout)) return undefined;
  if (layout === 'ETC2_R8G8B8') return plainStorage('etc2-rgb8', name);
  if (layout === 'ETC2_R8G8B8A8') return plainStorage('etc2-rgba8', name);
  if (layout === 'BC1_RGB') return { ...plainStorage('bc1', name), channels: 'rgb' };
  if (name === 'R16G16B16_UNORM') return { ...numberStorage(3, 16, false), storedAs: name };
  // Vulkan names a packed word's fields from its highest bit, and Direct3D from its lowest.
  const fields = ending.startsWith('_PACK')
    ? layout
        .split(/(?=[A-Z])/)
        .reverse()
        .join('')
    : layout.replace('_RGBA', '');
  return dxgiStorage(`${fields}_${type.replace('SRGB', 'UNORM').replace('SFLOAT', 'FLOAT')}`, name);
}
