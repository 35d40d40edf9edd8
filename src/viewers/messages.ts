// The messages that every viewer shares. Each viewer's own are in its folder. The page speaks first.
import type { Diagnostic, Position } from '../asset/diagnostics';
import type { DecodeProgress } from '../asset/format';
import type { PicturePick, Region } from '../asset/links';
import type { Report } from '../asset/report';
import type { Method } from '../io/rpc/peer';

export type ViewerName = 'texture' | 'model' | 'terrain' | 'mapEditor' | 'archive' | 'gallery' | 'hex';

/** Rides in the page's HTML, so that the first call need not wait for it. */
export interface PageSettings {
  fileName: string;
  debugWebgl: boolean;
}

/** A button beside a message. */
export type FileAction = 'openAsText' | 'showHexDump' | 'chooseGameFolder';

/** What a page may ask of the host. */
export interface ShellCalls {
  /** The latest `highlight`, which a page that has just started may have missed. */
  waitingHighlight: Method<void, Region | null>;
  /** What a command wants of this viewer, in the viewer's own type. It is given out once. */
  takeRequest: Method<void, unknown>;
  /** Decodes the file as it is now. The viewer's later calls read this version, or the last that had an asset. */
  open: Method<void, Report, DecodeProgress>;
  /** The page has drawn what it last opened, or a message in its place. */
  drawn: Method;
  /** A PNG of the asset, for a page without WebGL. */
  thumbnail: Method<void, Uint8Array | null>;
  /** Files that the page draws besides the asset's own dependencies. Each call replaces the list. */
  watchAlso: Method<string[]>;
  /** The picture is now of this other file, or with null of the editor's own. The status bar and commands follow. */
  showFile: Method<string | null, Report | null>;
  /** What only the page knows to be wrong, for Problems. Each call replaces the list. */
  pageProblems: Method<Diagnostic[]>;
  runAction: Method<FileAction>;
  /** Shows a line in the text editor, or a byte in the hex view. */
  goTo: Method<Position & { preserveFocus?: boolean }>;
  /**
   * Shows where an element of the picture is stored. `path` is for a picture that is made from another file. With
   * `opensNothing`, only the views that are in sight follow.
   */
  revealPick: Method<{ pick: PicturePick; path?: string; opensNothing?: boolean }>;
  /** A GL error or an uncaught exception. */
  pageFault: Method<string>;
}

/** What the host tells a page. Events have no reply, as a hidden page would never give one. */
export interface ShellEvents {
  /** The file, or one that it depends on, was written, replaced or deleted. */
  fileChanged: void;
  highlight: Region | null;
  requestWaiting: void;
}

export interface EventMessage {
  type: 'event';
  name: string;
  value: unknown;
}
