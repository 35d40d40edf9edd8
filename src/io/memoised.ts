/** Computes the value for each path once. */
export function memoised<Value>(compute: (path: string) => Value): (path: string) => Value {
  const values = new Map<string, Value>();
  // A folder is asked about for each of its files in turn, and comparing its path costs less than hashing it.
  let latest: { path: string; value: Value } | undefined;
  return (path) => {
    if (latest?.path !== path) {
      if (!values.has(path)) values.set(path, compute(path));
      latest = { path, value: values.get(path) as Value };
    }
    return latest.value;
  };
}
