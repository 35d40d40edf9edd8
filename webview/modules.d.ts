declare module '*.css';

declare module '*.glsl' {
  const source: string;
  export default source;
}

declare module '*.svg' {
  const markup: string;
  export default markup;
}

declare module 'webgl-debug' {
  export function makeDebugContext<Context>(context: Context, onError: (error: number, call: string) => void): Context;
  export function glEnumToString(value: number): string;
}
