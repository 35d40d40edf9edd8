const SHADING_LABELS = {
  shaded: 'Shaded',
  flat: 'Flat',
  wireframe: 'Wireframe',
  normals: 'Normals',
  backFaces: 'Back faces',
  checker: 'UV checker',
  colors: 'Vertex colours',
  bones: 'Bone weights',
};

export type Shading = keyof typeof SHADING_LABELS;

export interface ViewOptions {
  shading: Shading;
  /** A wireframe over the surface. */
  showsEdges: boolean;
  /** Lets the camera see into a room whose walls face inwards. */
  cullsBackFaces: boolean;
  showsGrid: boolean;
  showsDefects: boolean;
  isUvLayout: boolean;
}

export const DEFAULT_VIEW: ViewOptions = {
  shading: 'shaded',
  showsEdges: false,
  cullsBackFaces: false,
  showsGrid: true,
  showsDefects: false,
  isUvLayout: false,
};

export type Attributes = Record<'hasUvs' | 'hasBones' | 'hasColors', boolean>;

export function shadingsFor(model?: Attributes): { value: Shading; label: string }[] {
  const needs: Partial<Record<Shading, boolean>> = {
    checker: model?.hasUvs === true,
    colors: model?.hasColors === true,
    bones: model?.hasBones === true,
  };
  const all = Object.entries(SHADING_LABELS).map(([value, label]) => ({ value: value as Shading, label }));
  return all.filter(({ value }) => needs[value] ?? true);
}

/** Leaves out what the model has no data for, as it may not after a reload. */
export function possibleView(view: ViewOptions, model?: Attributes): ViewOptions {
  const shading = shadingsFor(model).some(({ value }) => value === view.shading) ? view.shading : 'shaded';
  return { ...view, shading, isUvLayout: view.isUvLayout && model?.hasUvs === true };
}

export const STANDARD_VIEWS = [
  { label: 'Front', azimuth: 0, elevation: 0 },
  { label: 'Back', azimuth: 180, elevation: 0 },
  { label: 'Right', azimuth: 90, elevation: 0 },
  { label: 'Left', azimuth: -90, elevation: 0 },
  { label: 'Top', azimuth: 0, elevation: 90 },
  { label: 'Bottom', azimuth: 0, elevation: -90 },
];
