// The page's side of the map document: it sends commands, and applies what comes back to its own copy.
import { toDiagnostic } from '../../src/asset/diagnostics';
import { applyChange, type EditableTerrain, type TerrainChange } from '../../src/homm5/brushes/draft';
import { wholeOf } from '../../src/homm5/ground/grid';
import { layerLook, MAX_TEXTURED_LAYERS } from '../../src/homm5/ground/look';
import type { Command, EditorEvents, EditorHostCalls, EditorJobs, Outcome } from '../../src/homm5/mapEditor/messages';
import type { Floor } from '../../src/homm5/terrain/terrain';
import { viewerCaller, viewerEventHook } from '../shell/host';
import type { Land } from '../terrain/scene/land';
import type { MapState } from '../terrain/useMap';

export const callEditor = viewerCaller<EditorJobs & EditorHostCalls>();
export const useEditorEvent = viewerEventHook<EditorEvents>();

/** For a floor's first texture. Later ones take the size of those before. */
const TEXTURE_SIDE = 256;

/** The editor's worker sends every plane, and the detail brings the weights. */
export const editableOf = (land: Land | undefined): EditableTerrain | undefined =>
  land?.hasDetail ? (land.ground as EditableTerrain) : undefined;

export class DocumentLink {
  /** By floor, the state that the latest undo or redo led to. */
  private expected: Partial<Record<Floor, string>> = {};
  private readonly triedTextures = new WeakMap<Land, Set<string>>();

  /** @param onChange The map has changed. @param tell Shows a passing message. */
  constructor(
    private readonly page: () => MapState,
    private readonly onChange: () => void,
    readonly tell: (text: string) => void,
  ) {}

  /** Undefined for a command that was refused, whose cause the user is told. */
  async perform(command: Command): Promise<Outcome | undefined> {
    try {
      const outcome = await callEditor('perform', command);
      this.apply(outcome);
      if (outcome.warning) this.tell(outcome.warning);
      return outcome;
    } catch (error) {
      this.tell(toDiagnostic(error).message);
      if (command.kind === 'stroke') this.loadGroundAgain();
      this.onChange();
      return undefined;
    }
  }

  /** The land has had the change made to it already. */
  commitStroke(land: Land, change: TerrainChange): void {
    land.ground.state = this.expected[change.floor] = change.to;
    void this.perform({ kind: 'stroke', change });
  }

  apply({ terrain: change, objects, shared, lights }: Outcome): void {
    const { loader, sceneRef } = this.page();
    const { land, content } = loader;
    const terrain = editableOf(land);
    if (change) this.expected[change.floor] = change.to;
    if (change && land && terrain?.floor === change.floor && land.ground.state === change.from) {
      applyChange(terrain, change);
      land.ground.state = change.to;
      sceneRef.current?.touch(land, change);
      void this.addTextures(land);
    }
    if (content && lights) content.lights = lights;
    if (content && objects.length > 0) {
      for (const [index, one] of shared) content.shared[index] = one;
      sceneRef.current?.changeObjects(content, objects);
      void loader.addModels();
    }
    this.onChange();
  }

  /** Call as a load begins: what it brings includes every step so far. */
  forgetSteps(): void {
    this.expected = {};
  }

  /** Call after each load and step, since a step may come while its floor is on the way. */
  checkInStep(): void {
    const ground = this.page().loader.land?.ground;
    if (ground && (this.expected[ground.floor] ?? ground.state) !== ground.state) this.loadGroundAgain();
  }

  /** A new layer is drawn in its colour until its texture has come. */
  async addTextures(land: Land): Promise<void> {
    const tried = this.triedTextures.get(land) ?? new Set();
    this.triedTextures.set(land, tried);
    for (const layer of [...land.ground.layers]) {
      const { paths = [], side = TEXTURE_SIDE } = land.textures ?? {};
      const path = layer.tile?.texturePath;
      if (!path || tried.has(layer.path) || paths.includes(layer.path) || paths.length >= MAX_TEXTURED_LAYERS) continue;
      tried.add(layer.path);
      const image = layerLook(layer).liquid ? null : await callEditor('tileImage', { path, side });
      if (!image) continue;
      land.addTexture(layer.path, image);
      land.repaint(wholeOf(land.ground.flags));
      this.onChange();
    }
  }

  private loadGroundAgain(): void {
    this.forgetSteps();
    this.page().loader.forgetGround();
    this.page().asset.reload();
  }
}
