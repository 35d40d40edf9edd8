export * from '../homm5/terrain/map';
