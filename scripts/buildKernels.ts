// PLACEHOLDER
export function buildKernels(): Promise<void> {
  return Promise.resolve();
}
