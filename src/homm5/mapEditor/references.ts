// A reference that the user typed, checked against what it leads to.
import { AssetError } from '../../asset/diagnostics';
import { documentTypeAt } from '../xdb/documentHead';
import { fragmentType, parseHref } from '../xdb/href';
import { derivesFrom, schemaOf } from '../xdb/schema';
import type { Resolver } from '../resolver/resolver';
import type { SimpleField } from './messages';

/** Gives the href as the game spells it. A file that is not found may be in the game's own data, so that only warns. */
export async function checkedReference(
  resolver: Resolver,
  { path, className, value: before }: SimpleField,
  typed: string,
): Promise<{ href: string; warning?: string }> {
  const label = path.findLast((step) => typeof step === 'string');
  const href = typed.replaceAll('\\', '/');
  const parsed = parseHref(href);
  if (parsed?.kind === 'inline' || (!parsed && (href !== '' || path.join() === 'Shared')))
    throw new AssetError(`${label} must name a file.`);
  if (parsed?.kind !== 'file') return { href };

  const { name } = parsed;
  const file = await resolver.find(name);
  const warning = file ? undefined : `${name} was not found beside the map or in the game’s data.`;
  if (!className && !/\.xdb$/i.test(name)) return { href, warning };
  const found = file && (await documentTypeAt(resolver.input.files, file.path));
  if (file && !found) throw new AssetError(`${label} must lead to a document, and ${name} is none.`);
  const type = found ?? fragmentType(href) ?? fragmentType(before) ?? className;
  if (className && type !== className) {
    const classes = (await schemaOf(resolver))?.classes;
    const wanted = classes?.get(className);
    if (!wanted || !derivesFrom(classes?.get(type!), wanted))
      throw new AssetError(`${label} must lead to a document of the type ${className}, not ${type}.`);
  }
  return { href: type ? `${name}#xpointer(/${type})` : href, warning };
}
