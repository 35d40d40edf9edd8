import { type Description, type Fact, formatBytes } from './description';
import type { Diagnostic } from './diagnostics';

/** All that is known of a file short of its bulk data. It is plain JSON, so it crosses to any thread or page. */
export interface Report {
  path: string;
  size: number;
  /** Absent when the file is in no format of ours. */
  format?: {
    id: string;
    label: string;
    /** Whether a place in the picture can be traced to its bytes. */
    canLocate: boolean;
  };
  /** Absent when nothing could be decoded. */
  description?: Description;
  diagnostics: Diagnostic[];
}

/** The file's own facts, then its asset's. */
export function factsOf({ format, size, description }: Report): Fact[] {
  return [
    ...(format ? [{ label: 'Format', value: format.label }] : []),
    { label: 'File size', value: formatBytes(size) },
    ...(description?.facts ?? []),
  ];
}
