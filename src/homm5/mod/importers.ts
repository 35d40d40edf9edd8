export const IMPORTS = { texture: { id: 'homm5-texture', version: 1 }, model: { id: 'homm5-model', version: 1 } };
