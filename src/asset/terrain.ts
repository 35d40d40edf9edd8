export * from '../homm5/terrain/terrain';
