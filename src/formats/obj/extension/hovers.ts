import { basename } from 'pathe';
import * as vscode from 'vscode';
import { countOf, formatCount, formatNumber } from '../../../asset/description';
import type { Material, Vec3 } from '../../../asset/model';
import { assetHover } from '../../../extension/inspect/assetHover';
import { toPath, toUri } from '../../../extension/locations';
import type { Services } from '../../../extension/services';
import { escapeMarkdown, factLine, richMarkdown } from '../../../extension/ui/markdown';
import { signalOf } from '../../../extension/ui/progress';
import { cornerAt, type CornerPart, partsOf } from './corners';
import { rangeOf, unsavedLibraries } from './links';
import { type Name, namesIn, textIndexOf } from './textIndex';

const MAX_LISTED_MATERIALS = 12;

const warning = (text: string): vscode.MarkdownString[] => [richMarkdown([`$(warning) ${escapeMarkdown(text)}`])];

function swatch(color: Vec3): string {
  const hex = color.map((channel) =>
    Math.round(channel * 255)
      .toString(16)
      .padStart(2, '0'),
  );
  return `<span style="background-color:#${hex.join('')};">&emsp;</span>`;
}

function materialLines(material: Material): string[] {
  const colors = (['diffuse', 'ambient', 'specular', 'emissive'] as const).filter(
    (slot) => slot === 'diffuse' || material[slot].some(Boolean),
  );
  const label = (slot: string): string => slot[0].toUpperCase() + slot.slice(1);
  return [
    ...colors.map(
      (slot) =>
        `${factLine(label(slot), material[slot].map((value) => formatNumber(value, 3)).join(' '))} ${swatch(material[slot])}`,
    ),
    ...(colors.includes('specular') ? [factLine('Shininess', formatNumber(material.shininess, 4))] : []),
    ...Object.entries(material.pbr ?? {}).map(([name, value]) => factLine(label(name), formatNumber(value, 3))),
    ...(material.opacity < 1 ? [factLine('Opacity', formatNumber(material.opacity, 3))] : []),
    ...Object.entries(material.maps).map(([slot, { name, path }]) =>
      factLine(`${label(slot)} map`, path === null ? `${name} (not found)` : name),
    ),
  ];
}

function partRow({ label, written, index, count, element }: CornerPart): string {
  if (!element) {
    const cause =
      written === 0
        ? 'indices start at 1'
        : `there ${count === 1 ? 'is' : 'are'} ${formatCount(count)}${written < 0 ? ' before this line' : ''}`;
    return `| ${label} ${written} | $(error) Out of range: ${cause} | |`;
  }
  const number = written < 0 ? `${written} = ${index}` : index;
  return `| ${label} ${number} | &ensp;**${escapeMarkdown(element.values)}**&ensp; | line ${element.line + 1} |`;
}

async function nameCards(
  services: Services,
  document: vscode.TextDocument,
  { kind, name }: Name,
  token: vscode.CancellationToken,
): Promise<vscode.MarkdownString[]> {
  const { jobs } = services;
  const path = toPath(document.uri);
  const options = { signal: signalOf(token) };
  if (kind === 'material') {
    const libraries = (await textIndexOf(document))?.libraries ?? [];
    const found = await jobs.run(
      'objText',
      'material',
      { path, libraries, name, unsaved: unsavedLibraries() },
      options,
    );
    if (!found) return warning(`No library of this model has “newmtl ${name}”.`);
    const { material, library, line } = found;
    const title = `**${escapeMarkdown(name)}** — Material in ${escapeMarkdown(basename(library))}, line ${line}`;
    const texture = material.maps.diffuse?.path;
    return [
      richMarkdown([title, materialLines(material).join('<br>')]),
      ...(texture ? [await assetHover(services, toUri(texture), token)] : []),
    ];
  }
  const [found] = await jobs.run('objText', 'findFiles', { path, names: [name] }, options);
  if (found === null) return warning(`${name} was not found. Put it beside this file, or correct this line.`);
  if (kind === 'map') return [await assetHover(services, toUri(found), token)];
  const request = { path, libraries: [name], limit: MAX_LISTED_MATERIALS, unsaved: unsavedLibraries() };
  const { materials, total } = await jobs.run('objText', 'firstMaterials', request, options);
  const rows = materials.map(
    ({ name, diffuse, maps }) =>
      `${swatch(diffuse)} **${escapeMarkdown(name || 'Unnamed')}**&ensp;${escapeMarkdown(maps.diffuse?.name ?? '')}`,
  );
  if (total > rows.length) rows.push(`and ${formatCount(total - rows.length)} more`);
  return [
    richMarkdown([
      `**${escapeMarkdown(basename(found))}** — Material library, ${countOf(total, 'material')}`,
      rows.join('<br>'),
    ]),
  ];
}

export async function hoverAt(
  services: Services,
  document: vscode.TextDocument,
  { line, character }: vscode.Position,
  token: vscode.CancellationToken,
): Promise<vscode.Hover | undefined> {
  const corner = cornerAt(document, line, character);
  if (corner) {
    const textIndex = await textIndexOf(document);
    const rows = textIndex && partsOf(document, textIndex, corner).map(partRow);
    return rows && new vscode.Hover(richMarkdown([['| | | |', '|:-|:-|:-|', ...rows].join('\n')]), rangeOf(corner));
  }
  const name = namesIn(document.lineAt(line).text, line).find(
    ({ start, end }) => start <= character && character <= end,
  );
  return name && new vscode.Hover(await nameCards(services, document, name, token), rangeOf(name));
}
