import { countOf } from '../../asset/description';
import { claimsName, type FormatReader } from '../../asset/format';
import { openArchive } from './archiveIndex';
import { isSafeMemberName } from './archiveNames';

export const reader: FormatReader = {
  async decode({ files, path, diagnostics, formats = [] }) {
    const { members, folderNames, fault, doubt } = (await openArchive(files, path)).directory;
    diagnostics.push(...[fault, doubt].flatMap((found) => found ?? []));
    const warn = (what: string, isAffected: (member: (typeof members)[0]) => boolean): void => {
      const found = members.filter(isAffected);
      if (found.length === 0) return;
      const message = `${countOf(found.length, 'member')} cannot be opened, such as ${found[0].name}: ${what}.`;
      diagnostics.push({ severity: 'warning', message });
    };
    warn('the archive is encrypted. Unpack it with its password in a ZIP tool', ({ isEncrypted }) => isEncrypted);
    warn('the name leads out of the archive or is no valid path', ({ name }) => !isSafeMemberName(name));
    const counts = formats.flatMap(({ countedAs, ...names }) =>
      countedAs ? { ...countedAs, count: members.filter(({ name }) => claimsName(names, `/${name}`)).length } : [],
    );
    return { kind: 'archive', members, directoryCount: folderNames.length, counts };
  },
};
