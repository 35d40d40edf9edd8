const ARRAY_TYPES = {
  Int8Array,
  Uint8Array,
  Uint8ClampedArray,
  Int16Array,
  Uint16Array,
  Int32Array,
  Uint32Array,
  Float32Array,
  Float64Array,
};

export type ArrayType = keyof typeof ARRAY_TYPES;

/** A Node Buffer counts as the Uint8Array that it is. */
export function arrayTypeOf(view: ArrayBufferView): ArrayType {
  return (view as Uint8Array)[Symbol.toStringTag];
}

export function bytesOf(view: ArrayBufferView): Uint8Array {
  return new Uint8Array(view.buffer, view.byteOffset, view.byteLength);
}

export function viewAs(type: ArrayType, buffer: ArrayBuffer): ArrayBufferView<ArrayBuffer> {
  return new ARRAY_TYPES[type](buffer);
}

/** A plain typed array with a buffer of its own. Posting a view would send all of the buffer behind it. */
export function tightCopy(view: ArrayBufferView): ArrayBufferView<ArrayBuffer> {
  return viewAs(arrayTypeOf(view), bytesOf(view).slice().buffer);
}

/** Copies nested arrays and plain objects, putting what `replace` gives in place of each object that it takes. */
export function mapDeep(value: unknown, replace: (object: object) => object | undefined): unknown {
  if (typeof value !== 'object' || value === null) return value;
  const replacement = replace(value);
  if (replacement) return replacement;
  if (Array.isArray(value)) return value.map((item) => mapDeep(item, replace));
  if (Object.getPrototypeOf(value) !== Object.prototype) return value;
  const copy: Record<string, unknown> = { ...value };
  for (const key in copy) copy[key] = mapDeep(copy[key], replace);
  return copy;
}
