import { AssetError } from '../../asset/diagnostics';

/** Spares each instance the 10 GB of address space that Node otherwise reserves, which `ulimit -v` may refuse. */
export const SMALL_ADDRESS_SPACE_FLAG = '--disable-wasm-trap-handler';

/** Gives a function that makes instances of a module, which the build wrote as base64. The first call compiles it. */
export function instancesOf(base64: () => string): (imports?: WebAssembly.Imports) => WebAssembly.Instance {
  let compiled: WebAssembly.Module | undefined;
  return (imports) => {
    compiled ??= new WebAssembly.Module(Buffer.from(base64(), 'base64'));
    try {
      return new WebAssembly.Instance(compiled, imports);
    } catch (error) {
      if (!(error instanceof RangeError)) throw error;
      throw new AssetError(
        `There is no memory for WebAssembly. Raise the limit (ulimit -v), or set NODE_OPTIONS=${SMALL_ADDRESS_SPACE_FLAG}.`,
      );
    }
  };
}
