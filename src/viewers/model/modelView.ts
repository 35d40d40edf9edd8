import type { Model } from '../../asset/model';
import { gather } from '../../mesh/arrays';
import { edgesOf, type Layout, layOut, positionsFrom } from '../../mesh/draw/layout';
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

  private constructor(private readonly stored: Model) {
    this.model = withNormals(stored);
    this.full = layOut(this.model);
  }

  static of(model: Model): ModelView {
    const view = views.get(model) ?? new ModelView(model);
    views.set(model, view);
    return view;
  }

  get topology(): Topology {
    return (this.analysis ??= analyseTopology(this.stored));
  }

  async layout(detail: Detail): Promise<Layout> {
    return detail === 'full' ? this.full : (this.coarse ??= coarseLayout(this.model, this.full));
  }

  defectLines(): DefectLines {
    const { openEdges, nonManifoldEdges, degenerateTriangles } = this.topology;
    return {
      openEdges: this.positionsOf(openEdges),
      nonManifoldEdges: this.positionsOf(nonManifoldEdges),
      degenerateTriangles: this.positionsOf(edgesOf(gather(this.stored.triangles, 3, degenerateTriangles))),
    };
  }

  positionsOf(vertices: Uint32Array): Float32Array {
    return positionsFrom(this.stored, vertices, this.full.mesh.origin);
  }
}
