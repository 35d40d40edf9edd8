// Checks documents, be it one as it is typed or the thousands of a mod.
import { countOf } from '../../asset/description';
import type { Diagnostic, Severity } from '../../asset/diagnostics';
import type { FileSystem } from '../../io/fileSystem';
import { nameOf } from '../../io/paths';
import { type GameFile, gamePathOf, type Resolver } from '../resolver/resolver';
import { documentTypeAt } from '../xdb/documentHead';
import { fragmentType } from '../xdb/href';
import type { Schema } from '../xdb/schema';
import type { XmlTree } from '../xdb/xml';
import { linksIn } from '../xdbText/linkedText';
import { checkReferenceForms, checkTypes, type Report } from './documentRules';
import { checkDescribedFile } from './fileRules';

/** Of each severity, in one document. */
const MAX_FINDINGS = 500;

export interface Finding extends Diagnostic {
  /** The place in the document's text. */
  span?: [start: number, end: number];
}

export interface CheckedDocument {
  /** It grows until the checker has finished. */
  findings: Finding[];
  /** The game paths that it refers to, in lower case. */
  targets: string[];
}

/** A slice of a document's text would keep all of it in memory. */
const copyOf = (text: string): string => Buffer.from(text).toString();

export class Checker {
  private readonly types = new Map<string, string | undefined>();
  private readonly told = new Set<string>();
  /** These wait for the end, when most targets have been read anyway. */
  private readonly typedLinks: { path: string; type: string; line: number; findings: Finding[] }[] = [];

  async check({ root, fault }: XmlTree, file: GameFile, resolver: Resolver, schema?: Schema): Promise<CheckedDocument> {
    const { files, gameData } = resolver.input;
    this.types.set(file.path, copyOf(root.name));
    const findings: Finding[] = [];
    const counts: Record<Severity, number> = { error: 0, warning: 0, info: 0 };
    const report: Report = (severity, { name, line, from, start, end, children }, message, key) => {
      if (key !== undefined && this.told.size === this.told.add(copyOf(key)).size) return;
      const span: Finding['span'] =
        end > start && children.length === 0 ? [start, end] : [from + 1, from + 1 + name.length];
      if (++counts[severity] <= MAX_FINDINGS) findings.push({ severity, line, span, message: copyOf(message) });
    };
    // After a fault in the XML the elements may be nested wrongly, so whatever else is found would mislead.
    if (fault) return { findings: [{ ...fault, message: copyOf(fault.message) }], targets: [] };
    checkReferenceForms(root, report);
    if (schema) checkTypes(root, schema, report);

    const targets = new Map<string, GameFile | undefined>();
    const gamePaths: string[] = [];
    for (const { element, parent, href, isOptional } of linksIn(root)) {
      if (href.kind !== 'file') continue;
      if (!targets.has(href.name)) {
        const name = copyOf(href.name);
        targets.set(name, await resolver.find(name, file));
        gamePaths.push(gamePathOf(name, file.gamePath)?.toLowerCase() ?? '');
      }
      const path = targets.get(href.name)?.path;
      const type = fragmentType(element.href ?? '');
      if (path !== undefined && type !== undefined) {
        if (this.types.get(path) !== type)
          this.typedLinks.push({ path, type: copyOf(type), line: element.line, findings });
      } else if (path !== undefined) {
        await checkDescribedFile(files, parent, element, path, report);
      } else if (!isOptional && gameData.length > 0) {
        // Without game data two thirds of a mod's references lead nowhere, which tells nothing.
        const isGamePath = gamePathOf(href.name, '') !== undefined;
        report(
          'error',
          element,
          `${href.name} was not found ${isGamePath ? 'in the mod or in the game data' : 'as it is no game path'}.`,
        );
      }
    }
    for (const [severity, count] of Object.entries(counts) as [Severity, number][])
      if (count > MAX_FINDINGS)
        findings.push({
          severity,
          line: 1,
          message: `${countOf(count - MAX_FINDINGS, 'more finding')} of this severity are not listed.`,
        });
    return { findings, targets: gamePaths };
  }

  async finish(files: FileSystem): Promise<void> {
    for (const { path, type, line, findings } of this.typedLinks.splice(0)) {
      if (!this.types.has(path))
        this.types.set(path, await documentTypeAt(files, path).then((name) => name && copyOf(name)));
      const actual = this.types.get(path);
      if (actual === type || findings.length > 3 * MAX_FINDINGS) continue;
      const message = `The reference promises a ${type}, but ${nameOf(path)} is ${actual ? `a ${actual}` : 'no document'}.`;
      findings.push({ severity: 'error', line, message });
    }
  }
}
