export const KIND_LABELS = {
  texture: 'Texture',
  mesh: 'Model',
  terrain: 'Terrain',
  map: 'Map',
  archive: 'Archive',
  skeleton: 'Skeleton',
  animation: 'Animation',
  'ai-geometry': 'AI geometry',
  container: 'Record container',
  document: 'Document',
} as const;

export type AssetKind = keyof typeof KIND_LABELS;
