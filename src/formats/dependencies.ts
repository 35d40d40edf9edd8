import { AssetError } from '../asset/diagnostics';
import type { DecodeContext, FormatInput } from '../asset/format';
import { type ByteSource, readAll } from '../io/byteSource';
import { withSource } from '../io/fileSystem';

/**
 * Lets a decoder that cannot wait use files that must be waited for. A question with no answer yet finds nothing; the
 * answers are then fetched and `decode` runs again, until it asks nothing new. So give it only the cheap part of the
 * work, and let it change nothing outside its result.
 */
export async function withDependencies<Result>(
  input: FormatInput,
  decode: (context: DecodeContext) => Result,
): Promise<Result> {
  const { path, files, references, task } = input;
  const answers = new Map<string, unknown>();
  for (;;) {
    const open = new Map<string, () => Promise<unknown>>();
    const ask = <Answer>(key: string, fetch: () => Promise<Answer>): Answer | undefined => {
      if (!answers.has(key)) open.set(key, fetch);
      return answers.get(key) as Answer | undefined;
    };
    const context: DecodeContext = {
      path,
      previous: input.previous,
      diagnostics: [],
      dependencies: {
        find: (folder, name) => ask(`${folder}\0${name}`, () => references.find(folder, name)),
        read: (file, maxBytes = Infinity) =>
          ask(file, () =>
            withSource(files, file, async (source) => (source.size > maxBytes ? undefined : readAll(source))),
          ),
      },
    };
    try {
      const result = decode(context);
      if (open.size === 0) return result;
    } catch (error) {
      if (open.size === 0) throw error;
    } finally {
      if (open.size === 0) for (const diagnostic of context.diagnostics) input.diagnostics.push(diagnostic);
    }
    for (const [key, fetch] of open) answers.set(key, await fetch().catch(() => undefined));
    task.signal.throwIfAborted();
  }
}

export const MAX_WHOLE_FILE_BYTES = 2 ** 31 - 1;

/** For a reader that does not stream. */
export function readWhole(source: ByteSource): Promise<Uint8Array> {
  if (source.size <= MAX_WHOLE_FILE_BYTES) return readAll(source);
  throw new AssetError('The file is over the limit of 2 GiB for its format. Split it, or use a more compact format.');
}
