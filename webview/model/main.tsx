import './model.css';
import type { VNode } from 'preact';
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import type { Diagnostic } from '../../src/asset/diagnostics';
import type { Region } from '../../src/asset/links';
import type { Bounds } from '../../src/asset/model';
import { layOut } from '../../src/mesh/draw/layout';
import { cameraKeys } from '../scene/cameraKeys';
import { useStage } from '../scene/stage';
import { useClick } from '../shell/clicks';
import { FileSection } from '../shell/controls';
import { callShell } from '../shell/host';
import type { KeyBinding } from '../shell/keys';
import { useSavedState } from '../shell/savedState';
import { startPage } from '../shell/start';
import { useAsset, useHighlight } from '../shell/useAsset';
import { Viewer } from '../shell/Viewer';
import { AxesGizmo } from './AxesGizmo';
import { type LoadedModel, loadModel } from './loadModel';
import { ModelScene, type Presentation } from './modelScene';
import { hiddenParts, type PartRows, outlineOf, type OutlineRow } from './outline';
import { OutlineList } from './OutlineList';
import type { TrianglePick } from './picking';
import { Readout } from './Readout';
import { DefectsSection, MaterialSection } from './sections';
import { Toolbar, toolKeys, type Tools } from './Toolbar';
import { useParts } from './useParts';
import { DEFAULT_VIEW, possibleView } from './viewOptions';

const REVEALED: Diagnostic = {
  severity: 'warning',
  message: 'The materials are fully transparent, which would hide the whole model. It is drawn without them.',
};

interface Shown {
  model: LoadedModel;
  outline: PartRows;
  bounds: Bounds | null;
  warnings: Diagnostic[];
}

function Page(): VNode {
  const sceneRef = useRef<ModelScene | undefined>(undefined);
  const [shown, setShown] = useState<Shown>();
  const [chosenView, setView] = useSavedState('view', DEFAULT_VIEW);
  const [isOrthographic, setOrthographic] = useState(false);
  const [pick, setPick] = useState<TrianglePick>();
  const [marked, setMarked] = useState<Region | null>(null);
  const parts = useParts(shown?.model.mesh.parts, shown?.outline);
  const { hidden, selection } = parts;
  const inspected = useHighlight();
  const latest = useRef({ chosenView, inspected, rules: parts.rules });
  latest.current = { chosenView, inspected, rules: parts.rules };

  const asset = useAsset({
    kinds: ['mesh'],
    showPreview: (preview) => sceneRef.current?.showStandIn(layOut(preview).mesh),
    async fetch() {
      const scene = sceneRef.current;
      return scene && loadModel(scene.stage, (mesh) => void scene.showStandIn(mesh));
    },
    async show(model) {
      const scene = sceneRef.current;
      if (!scene || !model) return;
      const outline = outlineOf(model.mesh);
      await scene.show(model, {
        view: possibleView(latest.current.chosenView, model),
        hidden: hiddenParts(model.mesh.parts, outline, latest.current.rules),
      });
      setPick(undefined);
      setMarked(latest.current.inspected);
      setOrthographic(scene.spaceOrbit.isOrthographic);
      const warnings = [...(scene.isRevealed ? [REVEALED] : []), ...model.textures.failures];
      setShown({ model, outline, bounds: scene.bounds, warnings });
    },
  });
  const { canvasRef, stageRef, hasWebgl } = useStage();
  useLayoutEffect(
    () => void (sceneRef.current = stageRef.current ? new ModelScene(stageRef.current) : undefined),
    [stageRef],
  );
  const scene = sceneRef.current;
  const model = shown?.model;

  const { reload } = asset;
  useEffect(() => void (model?.isPartial && reload()), [model, reload]);

  // The later of a pick and the inspector's selection is the one that shows.
  useEffect(() => setMarked(inspected), [inspected]);
  const mark = (picked?: TrianglePick): void => {
    setPick(picked);
    setMarked(picked ? { kind: 'triangles', first: picked.index, count: 1 } : null);
  };

  const view = useMemo(() => possibleView(chosenView, model), [chosenView, model]);
  useLayoutEffect(() => {
    const presentation: Presentation = { view, hidden, selected: selection?.parts, highlight: marked };
    if (model) void sceneRef.current?.present(model, presentation);
  }, [model, view, hidden, selection, marked]);

  const tools: Tools = {
    model,
    view,
    isOrthographic,
    change: (changes) => setView({ ...chosenView, ...changes }),
    frame: () => scene?.frame(),
    lookFrom: (direction) => scene?.lookFrom(direction),
    toggleOrthographic() {
      scene?.spaceOrbit.setOrthographic(!isOrthographic);
      setOrthographic(!isOrthographic);
    },
  };
  const reveal = (picked?: TrianglePick): void => {
    if (picked)
      void callShell('revealPick', { pick: { kind: 'triangle', index: picked.index }, path: model?.geometryPath });
  };
  const select = (row?: OutlineRow): void => {
    mark(undefined);
    parts.select(row);
  };
  const target = (pick && shown?.outline.objects.findLast((row) => row.parts.includes(pick.part))) ?? selection;
  const keys: KeyBinding[] = [
    ...cameraKeys(() => scene?.stage.orbit),
    ...toolKeys(tools),
    { keys: ['Click'], label: 'Pick a triangle' },
    { keys: ['Double-click', 'Enter'], label: 'Show the triangle in the file', run: () => reveal(pick) },
    { keys: ['H'], label: 'Hide or show the selection', run: () => target && parts.toggle(target) },
    { keys: ['I'], label: 'Isolate the selection', run: () => target && parts.isolate(target) },
    { keys: ['A'], label: 'Show all', run: parts.showAll },
    { keys: ['Escape'], label: 'Clear the selection', run: () => select(undefined) },
  ];

  const clicks = useClick((event) => {
    if (!model) return;
    if (!view.isUvLayout) parts.select(undefined);
    mark(scene?.pick(event));
  });

  const panel = shown && asset.report && (
    <>
      <OutlineList
        outline={shown.outline}
        parts={shown.model.mesh.parts}
        controls={{ ...parts, select }}
        onFrame={(row) => scene?.frameParts(row.parts)}
      />
      {selection?.material && <MaterialSection material={selection.material} />}
      <FileSection report={asset.report} />
      {shown.model.mesh.triangles.length > 0 && (
        <DefectsSection
          model={shown.model}
          isShown={view.showsDefects}
          onShow={(showsDefects) => tools.change({ showsDefects })}
        />
      )}
    </>
  );
  return (
    <Viewer
      asset={asset}
      hasWebgl={hasWebgl}
      toolbar={<Toolbar {...tools} />}
      keys={keys}
      // The panel and the readout are there from the start, so that the picture is framed at its final size.
      panel={<>{panel}</>}
      readout={
        shown?.bounds ? (
          <Readout
            mesh={shown.model.mesh}
            bounds={shown.bounds}
            view={view}
            pick={pick}
            onReveal={() => reveal(pick)}
          />
        ) : null
      }
      diagnostics={[...(asset.report?.diagnostics ?? []), ...(shown?.warnings ?? [])]}
    >
      <canvas
        ref={canvasRef}
        tabIndex={0}
        role="img"
        aria-label="The model"
        {...clicks}
        onDblClick={(event) => reveal(scene?.pick(event))}
      />
      {scene && model && shown.bounds && view.showsGrid && !view.isUvLayout && (
        <AxesGizmo scene={scene} upAxis={model.mesh.upAxis} onLookFrom={tools.lookFrom} />
      )}
      {shown && !shown.bounds && (
        <p class="notice">This file has no meshes: there is not one triangle, line or point in it.</p>
      )}
      {shown?.bounds && hidden.every((isHidden, part) => isHidden || model?.mesh.parts[part].count === 0) && (
        <p class="notice">
          Every part is hidden.{' '}
          <button class="link" onClick={parts.showAll}>
            Show all
          </button>
        </p>
      )}
    </Viewer>
  );
}

startPage(<Page />);
