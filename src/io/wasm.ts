/** Gives a function that compiles the module on its first call. The build writes each module as base64. */
export function wasmModule(base64: () => string): () => WebAssembly.Module {
  let compiled: WebAssembly.Module | undefined;
  return () => (compiled ??= new WebAssembly.Module(Buffer.from(base64(), 'base64')));
}
