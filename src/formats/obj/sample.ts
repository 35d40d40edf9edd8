// What windows spread over a large file tell in a few milliseconds: rough counts, and a cloud of its positions.
import { type Description, formatCount } from '../../asset/description';
import type { Model } from '../../asset/model';
import { type ByteSource, readRange } from '../../io/byteSource';
import { pieceDecoder } from '../../io/text';
import { assembleModel } from './assemble';
import { splitStatement } from './names';
import { layoutOf, parseBytes } from './stream';

const WINDOW_BYTES = 2048;
const PREVIEW_WINDOWS = 2048;
const ESTIMATE_WINDOWS = 256;

/** The whole lines of each window, and the share of the file that they are. */
async function sampleLines(source: ByteSource, windowCount: number): Promise<{ lines: string[]; share: number }> {
  const { encoding } = await layoutOf(source);
  const lines: string[] = [];
  let characters = 0;
  for (let window = 0; window < windowCount; window++) {
    // Even, for UTF-16.
    const offset = 2 * Math.floor((source.size * window) / windowCount / 2);
    const text = pieceDecoder(encoding)(await readRange(source, offset, WINDOW_BYTES));
    for (const line of (text.match(/[^\r\n]*(?:\r\n?|\n|$)/g) ?? []).slice(offset === 0 ? 0 : 1, -2)) {
      lines.push(line);
      characters += line.length;
    }
  }
  return { lines, share: (characters * (encoding === 'utf-8' ? 1 : 2)) / source.size };
}

const isPosition = (line: string): boolean => /^\s*v\s/i.test(line);

/** Positions from all over the file, so that the stand-in has the model's extent. Undefined if it meets none. */
export async function previewOf(source: ByteSource): Promise<Model | undefined> {
  const { lines } = await sampleLines(source, PREVIEW_WINDOWS);
  const contents = parseBytes(Buffer.from(lines.filter(isPosition).join('')));
  const hasPosition = contents.positions.subarray(0, contents.positionCount * 3).some(Number.isFinite);
  return hasPosition ? assembleModel(contents, { materials: [], indexOf: () => -1 }, []) : undefined;
}

export async function estimateOf(source: ByteSource): Promise<Description> {
  const { lines, share } = await sampleLines(source, ESTIMATE_WINDOWS);
  const statements = lines.map(splitStatement);
  const all = (wanted: string): string[] =>
    statements.filter(({ keyword }) => keyword === wanted).map(({ argument }) => argument);
  const estimate = (count: number): number => Number((count / share || 0).toPrecision(2));
  const triangles = estimate(all('f').reduce((sum, corners) => sum + Math.max(0, corners.split(/\s+/).length - 2), 0));
  const positions = estimate(all('v').length);
  const about = (count: number): string => `about ${formatCount(Math.round(count))}`;
  return {
    kind: 'mesh',
    summary: triangles > 0 ? `${about(triangles)} triangles` : `${about(positions)} positions`,
    facts: [
      { label: 'Triangles', value: about(triangles) },
      { label: 'Positions', value: about(positions) },
      ...all('mtllib')
        .slice(0, 1)
        .map((value) => ({ label: 'Material library', value })),
    ],
    data: { estimatedTriangles: triangles, estimatedPositions: positions },
  };
}
