// Which editor is for which file name. package.json says so, and this reads it from there.
import picomatch from 'picomatch';
import type { ViewerName } from '../../viewers/messages';
import type { Services } from '../services';
import { VIEW_TYPES, type ViewType } from './viewTypes';

interface CustomEditor {
  viewType: ViewType;
  selector: { filenamePattern: string }[];
}

function customEditors({ extension }: Services): CustomEditor[] {
  return (extension.extension.packageJSON as { contributes: { customEditors: CustomEditor[] } }).contributes
    .customEditors;
}

/** For any other name the model viewer will do, since a page gives way to the one that its file's bytes ask for. */
export function viewTypeFor(services: Services, path: string): ViewType {
  const matches = ({ filenamePattern }: CustomEditor['selector'][number]): boolean =>
    picomatch.isMatch(path, filenamePattern, { nocase: true, dot: true, basename: !filenamePattern.includes('/') });
  const editors = customEditors(services).filter(({ viewType }) => VIEW_TYPES[viewType] !== 'hex');
  return editors.find(({ selector }) => selector.some(matches))?.viewType ?? 'helio.model';
}

/** Without their dots. */
export function extensionsOf(services: Services, viewer: ViewerName): string[] {
  return customEditors(services)
    .flatMap(({ viewType, selector }) => (VIEW_TYPES[viewType] === viewer ? selector : []))
    .flatMap(({ filenamePattern }) => /^\*\.\{?([\w,]+)\}?$/.exec(filenamePattern)?.[1].split(',') ?? []);
}
