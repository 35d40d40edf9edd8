import type { RefObject, VNode } from 'preact';
import { ToolButton } from '../shell/controls';
import type { Finder } from './useFind';

type InputRef = RefObject<HTMLInputElement | null>;

export function GoToBox({ input, onGo }: { input: InputRef; onGo: (text: string) => void }): VNode {
  return (
    <input
      ref={input}
      class="go-to"
      type="text"
      placeholder="Go to"
      aria-label="Go to offset or record path"
      title="Go to an offset (4096, 0x1000, +16, 50%) or a record path (/1/1/5) (G)"
      spellcheck={false}
      onKeyDown={({ key, currentTarget }) => key === 'Enter' && onGo(currentTarget.value)}
    />
  );
}

interface FindBoxProps {
  input: InputRef;
  finder: Finder;
  onFind: (isBackwards: boolean) => void;
}

export function FindBox({ input, finder, onFind }: FindBoxProps): VNode {
  const { query, setQuery } = finder;
  const { text, isHex, matchesCase } = query;
  return (
    <>
      <input
        ref={input}
        type="text"
        placeholder={isHex ? 'Find bytes' : 'Find text'}
        aria-label="Find"
        spellcheck={false}
        value={text}
        onInput={({ currentTarget }) => setQuery({ ...query, text: currentTarget.value })}
        onKeyDown={({ key, shiftKey }) => key === 'Enter' && onFind(shiftKey)}
      />
      <ToolButton
        label="Find hex bytes"
        text="0x"
        pressed={isHex}
        onClick={() => setQuery({ ...query, isHex: !isHex })}
      />
      <ToolButton
        label="Match case"
        icon="case-sensitive"
        pressed={matchesCase && !isHex}
        disabled={isHex}
        onClick={() => setQuery({ ...query, matchesCase: !matchesCase })}
      />
    </>
  );
}

export function FindButtons({ finder, onFind }: Omit<FindBoxProps, 'input'>): VNode {
  return (
    <>
      <ToolButton label="Previous match" icon="arrow-up" shortcut="Shift+N" onClick={() => onFind(true)} />
      {finder.progress === undefined ? (
        <ToolButton label="Next match" icon="arrow-down" shortcut="N" onClick={() => onFind(false)} />
      ) : (
        <ToolButton label="Stop searching" icon="search-stop" shortcut="Esc" onClick={finder.cancel} />
      )}
    </>
  );
}
