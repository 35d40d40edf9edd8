declare module 'draco3dgltf/draco_decoder_gltf_nodejs.js' {
  /** Emscripten's factory, which fills in the object that it is given. */
  export default function start(module: object): unknown;
}
