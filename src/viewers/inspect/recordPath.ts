// A record path is a list of tags from the top of the file: /1/1/5. Where siblings share a tag, "1[2]" is the third of
// them and a bare "1" is all of them. "[7]" is the eighth child whatever its tag. An array element's tag is its index.
import { AssetError } from '../../asset/diagnostics';

export interface PathStep {
  /** Empty for any tag. */
  tag: string;
  /** From 0, among the siblings that the tag matches. */
  nth?: number;
}

export function parseRecordPath(path: string): PathStep[] {
  return path
    .trim()
    .split('/')
    .filter(Boolean)
    .map((step) => {
      const match = /^([^[\]]*)(?:\[(\d+)\])?$/.exec(step);
      if (!match) throw new AssetError(`“${step}” is not a step of a record path. Write one such as /1/1/4/1[2].`);
      const [, tag, nth] = match as unknown as [string, string, string | undefined];
      return { tag, nth: nth === undefined ? undefined : Number(nth) };
    });
}

export function stepText({ tag, nth }: PathStep): string {
  return nth === undefined ? tag : `${tag}[${nth}]`;
}
