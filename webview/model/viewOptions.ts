import type { Model } from '../../src/asset/model';
import type { AlphaChoice } from '../../src/mesh/draw/appearance';
import type { LightName } from '../scene/environment';
import { isLightTheme } from '../shell/theme';

const SHADING_LABELS = {
  shaded: 'Shaded',
  flat: 'Flat',
  clay: 'Clay',
  wireframe: 'Wireframe',
  normals: 'Normals',
  backFaces: 'Back faces',
  checker: 'UV checker',
  colors: 'Vertex colours',
  bones: 'Bone weights',
  skeleton: 'Skeleton alone',
};

export type Shading = keyof typeof SHADING_LABELS;

export const BACKGROUNDS = { studio: 'Studio', theme: 'Editor colour', light: 'Light', dark: 'Dark' };

/** A plane across the model. What lies past it is cut away. */
export interface Section {
  axis: number;
  /** From 0 to 1 across the model's bounds. */
  place: number;
  isFlipped: boolean;
}

export interface ViewOptions {
  shading: Shading;
  /** A wireframe over the surface. */
  showsEdges: boolean;
  /** Wireframes show the triangles that polygons were cut into. */
  showsDiagonals: boolean;
  showsNormals: boolean;
  showsBones: boolean;
  /** Lets the camera see into a room whose walls face inwards. */
  cullsBackFaces: boolean;
  showsGrid: boolean;
  showsShadow: boolean;
  showsDefects: boolean;
  isUvLayout: boolean;
  textureAlpha: AlphaChoice;
  light: LightName;
  background: keyof typeof BACKGROUNDS;
  /** In place of the format's. */
  upAxis?: Model['upAxis'];
  section?: Section;
}

export const DEFAULT_VIEW: ViewOptions = {
  shading: 'shaded',
  showsEdges: false,
  showsDiagonals: false,
  showsNormals: false,
  showsBones: false,
  cullsBackFaces: false,
  showsGrid: true,
  showsShadow: true,
  showsDefects: false,
  isUvLayout: false,
  textureAlpha: 'auto',
  light: 'studio',
  background: 'studio',
};

export type Attributes = Record<'hasUvs' | 'hasSkin' | 'hasColors' | 'hasPolygons', boolean> &
  Pick<Model, 'skeleton' | 'bonesOnly'>;

export function shadingsFor(model?: Attributes): { value: Shading; label: string }[] {
  const needs: Partial<Record<Shading, boolean>> = {
    checker: model?.hasUvs === true,
    colors: model?.hasColors === true,
    bones: model?.hasSkin === true,
    skeleton: model?.skeleton !== undefined,
  };
  const all = Object.entries(SHADING_LABELS).map(([value, label]) => ({ value: value as Shading, label }));
  return all.filter(({ value }) => (model?.bonesOnly ? value === 'skeleton' : (needs[value] ?? true)));
}

/** Leaves out what the model has no data for, as it may not after a reload. */
export function possibleView(view: Partial<ViewOptions>, model?: Attributes): ViewOptions {
  const shadings = shadingsFor(model);
  const { value: shading } = shadings.find(({ value }) => value === view.shading) ?? shadings[0];
  return { ...DEFAULT_VIEW, ...view, shading, isUvLayout: view.isUvLayout === true && model?.hasUvs === true };
}

export function isOnLight({ background }: ViewOptions): boolean {
  return background === 'light' || (background !== 'dark' && isLightTheme());
}

export const STANDARD_VIEWS = [
  { label: 'Front', azimuth: 0, elevation: 0 },
  { label: 'Back', azimuth: 180, elevation: 0 },
  { label: 'Right', azimuth: 90, elevation: 0 },
  { label: 'Left', azimuth: -90, elevation: 0 },
  { label: 'Top', azimuth: 0, elevation: 90 },
  { label: 'Bottom', azimuth: 0, elevation: -90 },
];
