// PLACEHOLDER
export function buildSchema(): Promise<void> {
  return Promise.resolve();
}
