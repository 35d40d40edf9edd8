import { type Format, startsWith } from '../../asset/format';
import { ARCHIVE_EXTENSIONS } from './archiveNames';
import { reader } from './reader';

/** A member, the end of an empty archive, and the mark of an archive that was meant to span disks. */
const MAGICS = ['PK\x03\x04', 'PK\x05\x06', 'PK\x07\x08'];

export const archiveFormat: Format = {
  id: 'zip',
  label: 'ZIP archive',
  kind: 'archive',
  extensions: ARCHIVE_EXTENSIONS,
  previewedExtensions: ['.zip'],
  matches: (head) => MAGICS.some((magic) => startsWith(head, magic)),
  reader: () => reader,
};
