import { setTimeout as sleep } from 'node:timers/promises';
import type { OpenContext } from '../../asset/format';
import type { Report } from '../../asset/report';
import { type Opened, peekReport, reportOf } from '../../catalog/open';
import { META_EXTENSION } from '../../cook/meta';
import { cookStateOf } from '../../cook/stateOfFile';
import { type CookState, type Failures, withFailure } from '../../cook/status';

/** Past either of these, a decode takes longer than anyone holds the mouse still. */
const QUICK_BYTES = 16 << 20;
const QUICK_PIXELS = 2048 * 2048;

/** Noise of this side still makes a PNG that VS Code's limit on a hover's length lets through. */
const THUMBNAIL_SIDE = 128;

export interface InspectRequest {
  path: string;
  wantsThumbnail?: boolean;
  /** Decode even a huge file, as the caller can wait or knows that an editor has done so. */
  isThorough?: boolean;
  /** A small file may still be slow, for what it refers to. Its decode then goes on, for the next request. */
  patienceMs?: number;
  failures?: Failures;
}

/** All that a hover or the Inspect view says of a file. */
export interface Inspection {
  report: Report;
  /** The file could not be decoded at once. */
  isHeaderOnly: boolean;
  cook?: CookState;
  /** Other paths whose change may change this. */
  dependencies: string[];
  /** A PNG. */
  thumbnail?: Uint8Array;
}

type InspectContext = OpenContext & { open(path: string): Promise<Opened> };

const thumbnails = new WeakMap<Opened, Uint8Array | undefined>();

function isQuick({ size, description }: Report): boolean {
  const { width, height, mipCount } = description?.data ?? {};
  // With mips, only a small one is ever unpacked.
  const pixels =
    typeof width === 'number' && typeof height === 'number' && !(Number(mipCount) > 1) ? width * height : 0;
  return size <= QUICK_BYTES && pixels <= QUICK_PIXELS;
}

async function thumbnailOf(opened: Opened, context: OpenContext): Promise<Uint8Array | undefined> {
  if (opened.asset && !thumbnails.has(opened)) {
    const { thumbnailPng } = await import('../thumbnail/thumbnail');
    thumbnails.set(opened, await thumbnailPng(opened.asset, THUMBNAIL_SIDE, context));
  }
  return thumbnails.get(opened);
}

async function describeFile(request: InspectRequest, context: InspectContext): Promise<Omit<Inspection, 'cook'>> {
  const { path, wantsThumbnail, isThorough, patienceMs } = request;
  const header = await peekReport(path, context);
  const timeouts = patienceMs !== undefined && header.description ? [sleep(patienceMs, undefined, { ref: false })] : [];
  const opened = isThorough || isQuick(header) ? await Promise.race([context.open(path), ...timeouts]) : undefined;
  if (!opened) return { report: header, isHeaderOnly: header.format !== undefined, dependencies: [] };
  const report = reportOf(opened);
  return {
    report: { ...report, description: report.description ?? header.description },
    isHeaderOnly: false,
    dependencies: opened.dependencies,
    thumbnail: wantsThumbnail ? await thumbnailOf(opened, context) : undefined,
  };
}

export async function inspect(request: InspectRequest, context: InspectContext): Promise<Inspection> {
  const [described, cook] = await Promise.all([describeFile(request, context), cookStateOf(request.path, context)]);
  const cookFiles = [cook?.source, cook?.output, cook?.output && cook.output + META_EXTENSION];
  return {
    ...described,
    cook: cook && withFailure(cook, request.failures ?? {}),
    dependencies: [...cookFiles.filter((path) => path !== undefined), ...described.dependencies],
  };
}
