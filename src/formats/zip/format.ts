import { type Format, startsWith } from '../../asset/format';
import { hasArchiveName } from './archiveNames';

/** A member, the end of an empty archive, and the mark of an archive that was meant to span disks. */
const MAGICS = ['PK\x03\x04', 'PK\x05\x06', 'PK\x07\x08'];

export const archiveFormat: Format = {
  id: 'zip',
  label: 'ZIP archive',
  claimsName: hasArchiveName,
  matches: (head) => MAGICS.some((magic) => startsWith(head, magic)),
  load: async () => (await import('./reader')).archiveReader,
};
