import type { Model } from '../../asset/model';
import { gather } from '../../mesh/arrays';
import { edgesOf, type Layout, layOut } from '../../mesh/draw/layout';
import { withNormals } from '../../mesh/normals';
import { analyseTopology, type Topology } from '../../mesh/topology';
import type { DefectLines, Detail } from './sceneMessages';
import { coarseLayout } from './coarse';

const views = new WeakMap<Model, ModelView>();

/** What the viewer works out from a model, kept for as long as the model is: a hidden tab asks for it all again. */
export class ModelView {
  /** With normals. */
  readonly model: Model;
  readonly full: Layout;
  private coarse?: Promise<Layout>;
  private analysis?: Topology;

  private constructor(stored: Model) {
    this.model = withNormals(stored);
    this.full = layOut(this.model);
  }

  static of(model: Model): ModelView {
    const view = views.get(model) ?? new ModelView(model);
    views.set(model, view);
    return view;
  }

  get topology(): Topology {
    const { positions, triangles } = this.full.mesh;
    return (this.analysis ??= analyseTopology({ ...this.model, positions, triangles }));
  }

  async layout(detail: Detail): Promise<Layout> {
    return detail === 'full' ? this.full : (this.coarse ??= coarseLayout(this.model, this.full));
  }

  defectLines(): DefectLines {
    const { openEdges, nonManifoldEdges, degenerateTriangles } = this.topology;
    const degenerate = edgesOf(gather(this.full.mesh.triangles, 3, degenerateTriangles));
    return { openEdges, nonManifoldEdges, degenerateTriangles: degenerate };
  }
}
