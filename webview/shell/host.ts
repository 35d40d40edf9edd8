// The page's line to the extension host.
import { useEffect, useRef } from 'preact/hooks';
import type { EventMessage, PageSettings, ShellCalls, ShellEvents } from '../../src/viewers/messages';
import { type Api, type Caller, dispatchTo, Peer } from '../../src/io/rpc/peer';
import { receiveInPieces, type WireMessage } from '../../src/io/rpc/pieces';

export const vscode = acquireVsCodeApi<Record<string, unknown>>();
export const settings = JSON.parse(decodeURIComponent(document.body.dataset.settings ?? '')) as PageSettings;

const peer = new Peer<ShellCalls>((message) => vscode.postMessage(message), dispatchTo({}));
const receive = receiveInPieces((message) => peer.receive(message));
const events = new EventTarget();

window.addEventListener('message', ({ data }: MessageEvent<WireMessage | EventMessage>) => {
  if (data.type === 'event') events.dispatchEvent(new CustomEvent(data.name, { detail: data.value }));
  else receive(data);
});

export const callShell: Caller<ShellCalls> = peer.call;

/** The same line, typed by a viewer's own protocol. */
export function viewerCaller<Methods extends Api<Methods>>(): Caller<Methods> {
  return peer.call as unknown as Caller<Methods>;
}

type EventHook<Events> = <Name extends keyof Events & string>(
  name: Name,
  listener: (value: Events[Name]) => void,
) => void;

function useEvent(name: string, listener: (value: never) => void): void {
  const latest = useRef(listener);
  latest.current = listener;
  useEffect(() => {
    const relay = (event: Event): void => latest.current((event as CustomEvent<never>).detail);
    events.addEventListener(name, relay);
    return () => events.removeEventListener(name, relay);
  }, [name]);
}

export const useShellEvent: EventHook<ShellEvents> = useEvent;

/** A hook for the host's events, typed by a viewer's own protocol. */
export function viewerEventHook<Events>(): EventHook<Events> {
  return useEvent;
}

export function isAbort(error: unknown): boolean {
  return error instanceof DOMException && error.name === 'AbortError';
}

export function reportFault(message: string): void {
  void callShell('pageFault', message);
}
