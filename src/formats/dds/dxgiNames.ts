// DXGI_FORMAT numbers run in families: one layout of channels, in several number types.

const INTEGERS = ['UNORM', 'UINT', 'SNORM', 'SINT'];
const WORDS = ['TYPELESS', 'FLOAT', 'UINT', 'SINT'];
const COLOURS = ['TYPELESS', 'UNORM', 'UNORM_SRGB'];
const SIGNABLE = ['TYPELESS', 'UNORM', 'SNORM'];

const family = (layout: string, types: string[]): string[] => types.map((type) => `${layout}_${type}`);

export const DXGI_NAMES = [
  'UNKNOWN',
  ...family('R32G32B32A32', WORDS),
  ...family('R32G32B32', WORDS),
  ...family('R16G16B16A16', ['TYPELESS', 'FLOAT', ...INTEGERS]),
  ...family('R32G32', WORDS),
  ...['R32G8X24_TYPELESS', 'D32_FLOAT_S8X24_UINT', 'R32_FLOAT_X8X24_TYPELESS', 'X32_TYPELESS_G8X24_UINT'],
  ...family('R10G10B10A2', ['TYPELESS', 'UNORM', 'UINT']),
  'R11G11B10_FLOAT',
  ...family('R8G8B8A8', [...COLOURS, 'UINT', 'SNORM', 'SINT']),
  ...family('R16G16', ['TYPELESS', 'FLOAT', ...INTEGERS]),
  ...['R32_TYPELESS', 'D32_FLOAT', 'R32_FLOAT', 'R32_UINT', 'R32_SINT'],
  ...['R24G8_TYPELESS', 'D24_UNORM_S8_UINT', 'R24_UNORM_X8_TYPELESS', 'X24_TYPELESS_G8_UINT'],
  ...family('R8G8', ['TYPELESS', ...INTEGERS]),
  ...['R16_TYPELESS', 'R16_FLOAT', 'D16_UNORM', ...family('R16', INTEGERS)],
  ...family('R8', ['TYPELESS', ...INTEGERS]),
  ...['A8_UNORM', 'R1_UNORM', 'R9G9B9E5_SHAREDEXP', 'R8G8_B8G8_UNORM', 'G8R8_G8B8_UNORM'],
  ...['BC1', 'BC2', 'BC3'].flatMap((layout) => family(layout, COLOURS)),
  ...['BC4', 'BC5'].flatMap((layout) => family(layout, SIGNABLE)),
  ...['B5G6R5_UNORM', 'B5G5R5A1_UNORM', 'B8G8R8A8_UNORM', 'B8G8R8X8_UNORM', 'R10G10B10_XR_BIAS_A2_UNORM'],
  ...['B8G8R8A8', 'B8G8R8X8'].flatMap((layout) => family(layout, ['TYPELESS', 'UNORM_SRGB'])),
  ...family('BC6H', ['TYPELESS', 'UF16', 'SF16']),
  ...family('BC7', COLOURS),
  ...['AYUV', 'Y410', 'Y416', 'NV12', 'P010', 'P016', '420_OPAQUE', 'YUY2', 'Y210', 'Y216', 'NV11', 'AI44', 'IA44'],
  ...['P8', 'A8P8', 'B4G4R4A4_UNORM'],
];

export function dxgiName(format: number): string | undefined {
  return DXGI_NAMES.at(format);
}
