import { createHash } from 'node:crypto';
import { appendFileSync } from 'node:fs';
import { join } from 'pathe';
import { expect, onTestFinished, test, vi } from 'vitest';
import { digestDuring } from '../../../src/cook/digests';
import { WorkerHandle } from '../../../src/io/rpc/threads';
import { metaOf, TETRAHEDRON } from '../../support/cooking';
import { helio, tempFolder } from '../../support/files';

test('a large source that another thread hashes is recorded with its SHA-256', () => {
  const text = `# ${'padding '.repeat(1000)}\n`.repeat(8100) + TETRAHEDRON;
  const cwd = tempFolder({ 'a.obj': text });
  expect(helio(['cook', 'a.obj', '--jobs', '2'], { cwd }).status).toBe(0);
  const sha256 = createHash('sha256').update(text).digest('hex');
  expect(metaOf(cwd, 'a.hmesh').source).toMatchObject({ bytes: text.length, sha256 });
});

test('such a hash is not used if the source changed while it was read', async () => {
  const digest = { bytes: 1, sha256: 'a' };
  const start = vi.spyOn(WorkerHandle.prototype, 'start').mockReturnValue({ call: async () => digest } as never);
  onTestFinished(() => start.mockRestore());
  const path = join(tempFolder({ 'a.obj': 'a' }), 'a.obj');
  expect(await digestDuring(path, async () => 'read')).toEqual(['read', digest]);
  expect(await digestDuring(path, async () => appendFileSync(path, 'b'))).toBeUndefined();
});
