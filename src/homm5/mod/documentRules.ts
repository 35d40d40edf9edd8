// What can be found wrong in a document without opening another. The severities follow real mods: what thousands of
// working documents do, such as leaving elements out or changing their order, is not reported.
import leven from 'leven';
import type { Severity } from '../../asset/diagnostics';
import { quoted } from '../../formats/faults';
import { fragmentType, parseHref } from '../xdb/href';
import { derivesFrom, type Field, type Schema, SCHEMA_NAME, type StructType } from '../xdb/schema';
import { visitElements, type XmlElement } from '../xdb/xml';

/** @param key Findings with one key are told once. */
export type Report = (severity: Severity, element: XmlElement, message: string, key?: string) => void;

/** Earlier versions of the game wrote these, and it still reads past them. */
const OLD_ELEMENTS = new Set(['weekIDs', 'Goal', 'RelatedTexts', 'UserMap', 'MapForUserCampaign', 'StrikeEffectID']);
const UNDECODED = '\ufffd';
const MAX_NAME_LENGTH = 60;
/** Only the first few unknown names of a document get a suggestion, which takes a search. */
const MAX_SUGGESTIONS = 20;

const VALUE_RULES = {
  int: { pattern: /^[-+]?\d+$/, expected: 'a whole number' },
  float: { pattern: /^[-+]?(\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?$/i, expected: 'a number such as 7.5' },
  bool: { pattern: /^(true|false)$/, expected: 'true or false' },
  guid: { pattern: /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i, expected: 'a GUID of 8-4-4-4-12 hexadecimal digits' },
};

/** The rules of references and ids, which need no schema. */
export function checkReferenceForms(root: XmlElement, report: Report): void {
  const holders = new Map<string, XmlElement>();
  const byId: [XmlElement, string][] = [];
  visitElements(root, (element) => {
    const { id, href = '', text, children, otherAttribute } = element;
    if (text.includes(UNDECODED) || href.includes(UNDECODED))
      report('warning', element, 'This is not UTF-8, as the game’s documents are. Save the file with that encoding.');
    if (otherAttribute && element !== root)
      report('warning', element, `The game knows no attribute ${otherAttribute}.`);
    if (id !== undefined && holders.has(id))
      report('error', element, `The id ${quoted(id)} is already on line ${holders.get(id)?.line}. Give each its own.`);
    else if (id !== undefined) holders.set(id, element);
    if (!href.includes('#')) return;
    const [type, parsed] = [fragmentType(href), parseHref(href)];
    if (type === undefined) {
      const fragment = quoted(href.slice(href.indexOf('#')));
      report(
        'error',
        element,
        `The reference ends in ${fragment}. Expected #xpointer(/Type), #n:inline(Type) or #xpointer(id(…)/Type).`,
      );
    } else if (parsed?.kind === 'id') {
      byId.push([element, parsed.id]);
    } else if (parsed?.kind === 'inline') {
      if (!id) report('error', element, 'An inline object needs an id attribute, or the game crashes.');
      if (children.at(0)?.name !== type)
        report('error', element, `The reference promises an inline ${type}, but holds none.`);
    }
  });
  for (const [element, id] of byId) {
    const [holder, type] = [holders.get(id), fragmentType(element.href ?? '')];
    if (!holder) report('error', element, `No element has the id ${quoted(id)}.`);
    else if (holder.children.at(0)?.name !== type)
      report('error', element, `The element with the id ${quoted(id)} holds no ${type}.`);
  }
}

export function checkTypes(root: XmlElement, { classes }: Schema, report: Report): void {
  let suggestions = 0;
  const unknown = new Set<string>();
  const suggest = (name: string, known: Iterable<string>): string => {
    if (++suggestions > MAX_SUGGESTIONS || name.length > MAX_NAME_LENGTH) return '';
    let best = { name: '', distance: Math.min(3, name.length / 2) };
    for (const candidate of known) {
      const distance = leven(name.toLowerCase(), candidate.toLowerCase());
      if (distance < best.distance) best = { name: candidate, distance };
    }
    return best.name && ` Did you mean ${best.name}?`;
  };
  const reportText = (element: XmlElement): void => {
    if (element.text) report('warning', element, `${element.name} holds the stray text ${quoted(element.text)}.`);
  };
  const reportUnknown = (element: XmlElement, owner: string, known: Iterable<string> = []): void => {
    // A map may repeat its mod's own field on a thousand objects.
    if (OLD_ELEMENTS.has(element.name) || unknown.size === unknown.add(`${owner} ${element.name}`).size) return;
    report('warning', element, `${owner} has no element ${element.name}.${suggest(element.name, known)}`);
  };

  const checkStruct = (element: XmlElement, { name, fields }: StructType): void => {
    reportText(element);
    const seen: Field[] = [];
    for (const inner of element.children) {
      const field = fields.get(inner.name);
      if (!field) reportUnknown(inner, name, fields.keys());
      else if (seen.includes(field)) report('warning', inner, `${inner.name} is given twice in this ${name}.`);
      else seen.push(field);
      if (field) checkField(inner, field);
    }
  };

  const checkReference = (element: XmlElement, target: StructType): void => {
    const { href = '', children } = element;
    reportText(element);
    const name = fragmentType(href);
    const type = name === undefined ? undefined : classes.get(name);
    if (href.trim() !== '' && !href.includes('#'))
      report(
        'warning',
        element,
        `The reference should end in #xpointer(/${target.isAbstract ? 'Type' : target.name}).`,
      );
    else if (name !== undefined && !type)
      report('error', element, `${SCHEMA_NAME} has no class ${name}.${suggest(name, classes.keys())}`);
    else if (type && !derivesFrom(type, target))
      report('error', element, `${element.name} takes a ${target.name}, not a ${name}.`);
    for (const inner of children) {
      const inline = classes.get(inner.name);
      if (inline) checkStruct(inner, inline);
      else reportUnknown(inner, element.name);
    }
  };

  const checkField = (element: XmlElement, { type, min, max }: Field): void => {
    const { name, text, children } = element;
    if (type.kind === 'struct') return checkStruct(element, type);
    if (type.kind === 'ref') return checkReference(element, type.target);
    if (type.kind === 'unknown') return;
    for (const inner of children) {
      if (type.kind === 'array' && inner.name === 'Item') checkField(inner, type.item);
      else reportUnknown(inner, name, type.kind === 'array' ? ['Item'] : []);
    }
    if (type.kind === 'array') return reportText(element);
    if (text === '' || type.kind === 'string' || type.kind === 'path') return;
    if (type.kind === 'enum') {
      if (type.members.has(text)) return;
      const message = `${type.name} has no member ${quoted(text)} in ${SCHEMA_NAME}.${suggest(text, type.members)}`;
      return type.isOpen
        ? report('warning', element, message, `${type.name} ${text}`)
        : report('error', element, message);
    }
    const { pattern, expected } = VALUE_RULES[type.kind];
    if (!pattern.test(text)) report('error', element, `${name} takes ${expected}, not ${quoted(text)}.`);
    else if (min !== undefined && Number(text) < min)
      report('info', element, `${name} is usually at least ${min}, and is ${text} here.`);
    else if (max !== undefined && Number(text) > max)
      report('info', element, `${name} is usually at most ${max}, and is ${text} here.`);
  };

  const type = classes.get(root.name);
  if (type) checkStruct(root, type);
  else report('error', root, `${SCHEMA_NAME} has no class ${root.name}.${suggest(root.name, classes.keys())}`);
}
