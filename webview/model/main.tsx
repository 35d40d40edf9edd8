import './model.css';
import type { VNode } from 'preact';
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import type { Diagnostic } from '../../src/asset/diagnostics';
import type { PicturePick, Region } from '../../src/asset/links';
import type { Bounds, Vec3 } from '../../src/asset/model';
import { layOut } from '../../src/mesh/draw/layout';
import { cameraKeys } from '../scene/cameraKeys';
import { useStage } from '../scene/stage';
import { useClick } from '../shell/clicks';
import { callShell } from '../shell/host';
import type { KeyBinding } from '../shell/keys';
import { useSavedState } from '../shell/savedState';
import { startPage } from '../shell/start';
import { useAsset, useHighlight } from '../shell/useAsset';
import { Viewer } from '../shell/Viewer';
import { AxesGizmo } from './AxesGizmo';
import { type LoadedModel, loadModel, type ModelRequest, requestModel } from './loadModel';
import { ModelScene } from './modelScene';
import { Notices } from './Notices';
import { hiddenParts, type PartRows, outlineOf, type OutlineRow } from './outline';
import { OutlineList } from './OutlineList';
import type { TrianglePick } from './picking';
import { Player, playerKeys } from './Player';
import { Readout } from './Readout';
import { BoneSection, DefectsSection, MaterialSection } from './sections';
import { toolGroups, toolKeys, type Tools } from './tools';
import { useParts } from './useParts';
import { usePlayer } from './usePlayer';
import { possibleView, type ViewOptions } from './viewOptions';

const REVEALED: Diagnostic = {
  severity: 'warning',
  message: 'The materials are fully transparent, which would hide the whole model. It is drawn without them.',
};

type Shown = ModelScene['findings'] & {
  model: LoadedModel;
  outline: PartRows;
  bounds: Bounds | null;
  isPosed: boolean;
  warnings: Diagnostic[];
};

function Page(): VNode {
  const sceneRef = useRef<ModelScene | undefined>(undefined);
  const firstRequest = useRef<ModelRequest[]>([]);
  const [shown, setShown] = useState<Shown>();
  const model = shown?.model;
  const [chosenView, setView] = useSavedState<Partial<ViewOptions>>('view', {});
  const [isOrthographic, setOrthographic] = useState(false);
  const [pick, setPick] = useState<TrianglePick>();
  const [ruler, setRuler] = useState<Vec3[]>();
  const [marked, setMarked] = useState<Region | null>(null);
  const parts = useParts(model?.mesh.parts, shown?.outline);
  const { hidden, selection } = parts;
  const player = usePlayer(model);
  const { moment } = player;
  const inspected = useHighlight();
  const latest = useRef({ chosenView, inspected, rules: parts.rules });
  latest.current = { chosenView, inspected, rules: parts.rules };

  const asset = useAsset({
    kinds: ['mesh', 'skeleton', 'animation'],
    showPreview: (preview) => sceneRef.current?.showStandIn(layOut(preview).mesh),
    async fetch() {
      const scene = sceneRef.current;
      return scene && loadModel(scene.stage, (mesh) => void scene.showStandIn(mesh), firstRequest.current.pop());
    },
    async show(model, { path }) {
      const scene = sceneRef.current;
      if (!scene || !model) return;
      const outline = outlineOf(model.mesh, model);
      const start = await player.startOf(model);
      const view = possibleView(latest.current.chosenView, model);
      const hidden = hiddenParts(model.mesh.parts, outline, latest.current.rules);
      await scene.show(model, { view, hidden, highlight: null }, start);
      setPick(undefined);
      setRuler(undefined);
      setMarked(latest.current.inspected);
      setOrthographic(scene.spaceOrbit.isOrthographic);
      // An embedded image is no file to go to.
      const failures = model.textures.failures.map((failure) =>
        failure.file?.startsWith(`${path}/`) ? { severity: failure.severity, message: failure.message } : failure,
      );
      void callShell('pageProblems', failures);
      const { findings, bounds } = scene;
      setShown({
        ...findings,
        model,
        outline,
        bounds,
        isPosed: start !== undefined,
        warnings: [...(findings.isRevealed ? [REVEALED] : []), ...failures],
      });
    },
  });
  useLayoutEffect(() => void firstRequest.current.push(requestModel()), []);
  const { canvasRef, stageRef, hasWebgl } = useStage({ isClear: true });
  useLayoutEffect(
    () => void (sceneRef.current = stageRef.current ? new ModelScene(stageRef.current) : undefined),
    [stageRef],
  );
  const scene = sceneRef.current;

  const { reload } = asset;
  useEffect(() => void (model?.isPartial && reload()), [model, reload]);

  // The later of a pick and the inspector's selection is the one that shows.
  useEffect(() => setMarked(inspected), [inspected]);
  const mark = (picked?: TrianglePick): void => {
    setPick(picked);
    setRuler(undefined);
    setMarked(picked ? { kind: 'triangles', first: picked.index, count: 1 } : null);
  };

  const view = useMemo(() => possibleView(chosenView, model), [chosenView, model]);
  useLayoutEffect(() => {
    const selectedBone = selection?.bone;
    // A tint over the whole model would single out nothing, and hide the colours of its one material.
    const isPartOfModel = selectedBone === undefined && selection?.parts.length !== model?.mesh.parts.length;
    const selected = isPartOfModel ? selection?.parts : undefined;
    if (model)
      void sceneRef.current?.present(model, { view, hidden, selected, selectedBone, highlight: marked, ruler });
  }, [model, view, hidden, selection, marked, ruler]);
  useLayoutEffect(() => {
    if (model) sceneRef.current?.setMoment(model, moment);
    setRuler(undefined);
  }, [model, moment]);

  const tools: Tools = {
    model,
    view,
    isOrthographic,
    hasGuessedAlpha: shown?.hasGuessedAlpha ?? false,
    change: (changes) => setView({ ...chosenView, ...changes }),
    frame: () => scene?.frame(),
    lookFrom: (direction) => scene?.lookFrom(direction),
    toggleOrthographic() {
      scene?.spaceOrbit.setOrthographic(!isOrthographic);
      setOrthographic(!isOrthographic);
    },
  };
  const placeOf = ({ index }: TrianglePick): { pick: PicturePick; path?: string } => ({
    pick: { kind: 'triangle', index },
    path: model?.geometryPath,
  });
  const reveal = (picked?: TrianglePick): void => void (picked && callShell('revealPick', placeOf(picked)));
  const select = (row?: OutlineRow): void => {
    mark(undefined);
    parts.select(row);
  };
  const pickedRow = useMemo(
    () => pick && shown?.outline.objects.findLast((row) => row.parts.includes(pick.part)),
    [pick, shown],
  );
  const target = pickedRow ?? (selection?.kind === 'bone' ? undefined : selection);
  const keys: KeyBinding[] = [
    ...cameraKeys(() => scene?.stage.orbit),
    ...toolKeys(tools),
    ...(model ? playerKeys(player, model) : []),
    { keys: ['Click'], label: 'Pick a triangle or a joint' },
    { keys: ['Shift+Click'], label: 'Measure from the picked point' },
    { keys: ['Double-click', 'Enter'], label: 'Show the triangle in the file', run: () => reveal(pick) },
    { keys: ['H'], label: 'Hide or show the selection', run: () => target && parts.toggle(target) },
    { keys: ['I'], label: 'Isolate the selection', run: () => target && parts.isolate(target) },
    { keys: ['A'], label: 'Show all', run: parts.showAll },
    { keys: ['Escape'], label: 'Clear the selection', run: () => select(undefined) },
  ];

  const clicks = useClick((event) => {
    if (!model) return;
    const bone = event.shiftKey ? undefined : scene?.pickBone(event);
    if (bone !== undefined) return select(shown.outline.bones.find((row) => row.bone === bone));
    const picked = scene?.pick(event);
    if (event.shiftKey && pick) return setRuler(picked && [pick.point, picked.point]);
    if (!view.isUvLayout) parts.select(undefined);
    mark(picked);
    if (picked) void callShell('revealPick', { ...placeOf(picked), opensNothing: true });
  });

  const panel = shown && (
    <>
      <OutlineList
        outline={shown.outline}
        model={shown.model}
        controls={{ ...parts, select }}
        onFrame={(row) => scene?.frameParts(row.parts)}
      />
      {selection?.material && <MaterialSection material={selection.material} model={shown.model} />}
      {selection?.bone !== undefined && <BoneSection model={shown.model} bone={selection.bone} moment={moment} />}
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
      toolbar={toolGroups(tools)}
      keys={keys}
      // The panel and the readout are there from the start, so that the picture is framed at its final size.
      panel={<>{panel}</>}
      readout={
        shown?.bounds ? (
          <Readout
            mesh={shown.model.mesh}
            bounds={shown.bounds}
            isPosed={shown.isPosed}
            view={view}
            pick={pick}
            ruler={ruler}
            onReveal={() => reveal(pick)}
          />
        ) : null
      }
      diagnostics={[...(asset.report?.diagnostics ?? []), ...(shown?.warnings ?? [])]}
    >
      <div class={`fill backdrop ${view.background}`} />
      <canvas
        ref={canvasRef}
        tabIndex={0}
        role="img"
        aria-label="The model"
        {...clicks}
        onDblClick={(event) => reveal(scene?.pick(event))}
      />
      {scene && model && shown.bounds && view.showsGrid && !view.isUvLayout && (
        <AxesGizmo scene={scene} upAxis={view.upAxis ?? model.mesh.upAxis} onLookFrom={tools.lookFrom} />
      )}
      {shown && (
        <Notices
          model={shown.model}
          isEmpty={!shown.bounds}
          hidden={hidden}
          alphaIgnored={view.textureAlpha === 'auto' ? shown.alphaIgnored.map(({ name }) => name) : []}
          onShowAll={parts.showAll}
          onUseAlpha={() => tools.change({ textureAlpha: 'use' })}
        />
      )}
      {model && model.clips.length + (model.missingClips?.length ?? 0) > 0 && <Player model={model} player={player} />}
    </Viewer>
  );
}

startPage(<Page />);
