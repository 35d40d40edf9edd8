import { expect, test } from 'vitest';
import { openAsset } from '../../../src/catalog/open';
import { inspect } from '../../../src/viewers/inspect/inspection';
import { pathCandidates } from '../../../src/viewers/inspect/pathCandidates';
import { jobs } from '../../../src/viewers/inspect/jobs';
import { memoryFiles, testContext } from '../../support/assets';
import { gradientPpm } from '../../support/inspected';

const NAMES = ['src/near.ppm', 'art/sky.ppm', 'art/my old (2).ppm', 'art/old.ppm', "art/bob's.ppm", 'old (2).ppm'];
const files = memoryFiles(
  Object.fromEntries([...NAMES.map((name) => `/ws/${name}`), '/outside/far.ppm'].map((path) => [path, ''])),
);

function jobContext(overrides: Parameters<typeof testContext>[0]) {
  const context = testContext(overrides);
  return { ...context, open: (path: string) => openAsset(path, context) };
}

/** `^` marks the cursor. */
async function hovered(marked: string, confinedTo?: string[]) {
  const line = marked.replace('^', '');
  const search = { from: '/ws/src/main.c', folders: ['/ws'], candidates: pathCandidates(line, marked.indexOf('^')) };
  const found = await jobs.resolvePath(search, jobContext({ files, confinedTo }));
  return found && [line.slice(found.start, found.end), found.path];
}

test.each([
  ['load("ne^ar.ppm");', 'near.ppm', 'src/near.ppm'],
  ['load("near.ppm^");', 'near.ppm', 'src/near.ppm'],
  ["a = ['^art/sky.ppm', 'art/old.ppm']", 'art/sky.ppm', 'art/sky.ppm'],
  ["a = ['art/sky.ppm', 'art/o^ld.ppm']", 'art/old.ppm', 'art/old.ppm'],
  ['// see ../art/sk^y.ppm.', '../art/sky.ppm', 'art/sky.ppm'],
  ['texture: art/my ol^d (2).ppm # the sky', 'art/my old (2).ppm', 'art/my old (2).ppm'],
  ['"ar^t/my old (2).ppm"', 'art/my old (2).ppm', 'art/my old (2).ppm'],
  ['"art\\\\sk^y.ppm"', 'art\\\\sky.ppm', 'art/sky.ppm'],
  ['copy ART\\Sk^y.PPM out', 'ART\\Sky.PPM', 'art/sky.ppm'],
  ['"{\\"a\\": \\"art/sk^y.ppm\\"}"', 'art/sky.ppm', 'art/sky.ppm'],
  ['cp art/my\\ ol^d\\ \\(2\\).ppm .', 'art/my\\ old\\ \\(2\\).ppm', 'art/my old (2).ppm'],
  ['![](art/my%20ol^d%20(2).ppm)', 'art/my%20old%20(2).ppm', 'art/my old (2).ppm'],
  ['"art/b^ob\'s.ppm"', "art/bob's.ppm", "art/bob's.ppm"],
  ['--out=art/sk^y.ppm', 'art/sky.ppm', 'art/sky.ppm'],
  ['"${workspaceFolder}/art/sk^y.ppm"', '/art/sky.ppm', 'art/sky.ppm'],
  ['preload("res://art/sk^y.ppm")', '//art/sky.ppm', 'art/sky.ppm'],
  ['/ws/art/sk^y.ppm:12: error', '/ws/art/sky.ppm', 'art/sky.ppm'],
])('the path in %s is found', async (line, text, name) => {
  expect(await hovered(line)).toEqual([text, `/ws/${name}`]);
});

test.each([
  'lo^ad("near.ppm")',
  's^ee near.ppm',
  'near.ppm is mi^ssing',
  '"mis^sing.ppm"',
  '"ne^ar.ppmx"',
  '"ne^ar.ppm.bak"',
  'https://art/sk^y.ppm',
  '"\\\\\\\\ws\\\\art\\\\sk^y.ppm"',
])('there is no hover in %s', async (line) => {
  expect(await hovered(line)).toBeUndefined();
});

test('ordinary words and endless lines cost no look at the disk', () => {
  expect(pathCandidates('const texture = load(name);', 8)).toEqual([]);
  expect(pathCandidates('a.ppm '.repeat(1e6), 3e6).length).toBeLessThanOrEqual(48);
});

test('in Restricted Mode a path does not lead out of the workspace', async () => {
  expect(await hovered('"/outside/f^ar.ppm"')).toBeDefined();
  expect(await hovered('"/outside/f^ar.ppm"', ['/ws'])).toBeUndefined();
});

test('a huge file is described from its header', async () => {
  const header = Buffer.from('P6\n16000 16000\n255\n');
  const small = memoryFiles({ '/huge.ppm': header });
  let bytesRead = 0;
  const open = async (path: string) => {
    const source = await small.open(path);
    const readInto = async (target: Uint8Array, offset: number) => {
      await source.readInto(target.fill(0), offset);
      bytesRead += target.length;
      return target.length;
    };
    return { ...source, size: header.length + 16_000 ** 2 * 3, readInto };
  };
  const inspection = await inspect(
    { path: '/huge.ppm', wantsThumbnail: true },
    jobContext({ files: { ...small, open } }),
  );
  expect(inspection).toMatchObject({ isHeaderOnly: true, report: { description: { data: { width: 16_000 } } } });
  expect(bytesRead).toBeLessThan(inspection.report.size / 100);
});

test('a decode that never ends leaves the header’s facts', async () => {
  const context = {
    ...jobContext({ files: memoryFiles({ '/a.ppm': gradientPpm() }) }),
    open: () => new Promise<never>(() => {}),
  };
  const { isHeaderOnly, report } = await inspect({ path: '/a.ppm', patienceMs: 0 }, context);
  expect([isHeaderOnly, report.description?.data.width]).toEqual([true, 16]);
});

test('a small file has a thumbnail, and a missing one its cause', async () => {
  const context = jobContext({ files: memoryFiles({ '/a.ppm': gradientPpm() }) });
  const { thumbnail } = await inspect({ path: '/a.ppm', wantsThumbnail: true }, context);
  expect(Buffer.from(thumbnail!).toString('latin1', 1, 4)).toBe('PNG');
  expect((await inspect({ path: '/b.ppm' }, context)).report.diagnostics).toMatchObject([
    { message: 'The file does not exist.' },
  ]);
});
