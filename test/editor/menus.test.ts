import { join } from 'pathe';
import { expect } from 'vitest';
import { ppm } from '../support/cooking';
import { writeFiles } from '../support/files';
import { zipOf } from '../support/homm5';
import { test } from './harness/test';

test('an editor’s title offers Cook for a source, and not for an archive', async ({ vs, folder }) => {
  writeFiles(folder, { 'a.ppm': ppm(), 'b.pak': zipOf({ member: 'text' }) });
  const button = (name: string) => vs.page.locator('.editor-actions').getByRole('button', { name });
  await vs.open(join(folder, 'a.ppm'));
  await button('Cook Asset').waitFor();
  await vs.open(join(folder, 'b.pak'));
  await button('Extract Archive').waitFor();
  expect(await button('Cook Asset').count()).toBe(0);
});
