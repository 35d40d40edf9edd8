/** Computes the value for each path once. */
export function memoised<Value>(compute: (path: string) => Value): (path: string) => Value {
  const values = new Map<string, Value>();
  return (path) => {
    if (!values.has(path)) values.set(path, compute(path));
    return values.get(path) as Value;
  };
}
