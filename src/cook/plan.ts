// Decides what a cook has to do, and writes nothing.
import type { Diagnostic } from '../asset/diagnostics';
import { foldName } from '../io/folderListing';
import { folderOf, follow, nameOf, routeTo, upwardsFrom } from '../io/paths';
import { type Pace, paceOf, type Task } from '../io/task';
import type { CookJob } from './importJob';
import { DEFAULT_OPTIONS } from './importer';
import type { MetaFile } from './meta';
import { layerOptions, optionsToStore, pickOptions } from './options';
import { cookedPathOf, isEmbedded } from './places';
import { placeOfLookup } from './reading';
import type { CookReport, CookRequest, CookResult } from './request';
import { select, type Selected, type Selection } from './selection';
import { Snapshot } from './snapshot';
import { isCookedFrom, judge, judgeLoneOutput, type Obstacle, obstacleOf } from './staleness';
import { type CookState, inputOf, pathOf } from './status';
import { recipeOf, targetOfSource } from './target';

/** The share of the progress bar that planning takes. */
export const PLAN_SHARE = 0.1;

const CURES: Record<Obstacle['cause'], string | undefined> = {
  // The fault is told once, at its line.
  config: undefined,
  outside: 'Trust the workspace to allow that.',
  itself: 'Name another folder with --out, or choose another container.',
  rival: 'Rename one of the sources, or exclude one in helio.json.',
  twin: 'Rename one of them, or exclude one in helio.json.',
};

/** One source to cook. */
export interface Step {
  target: Selected;
  before: CookState;
  job: CookJob;
}

/** Two sources collide even where only letter case differs, since a team's other machines may ignore it. */
function claimOf({ outputStem, output, importer }: Selected): string {
  return foldName(output ?? `${outputStem}\0${importer.id}`);
}

/** Those of the cook that wrote the output. */
function warningsOf({ meta, outputStem }: Selected): Diagnostic[] {
  return (meta?.warnings ?? []).map(({ message, file, line }) => ({
    severity: 'warning',
    message,
    line,
    ...(file !== undefined && { file: follow(folderOf(outputStem), file) }),
  }));
}

/** The files that a cook read or looked for, besides its source. */
function pathsIn(outputStem: string, meta: MetaFile | undefined): string[] {
  const locate = (route: string): string => follow(folderOf(outputStem), route);
  const wanted = meta?.lookups?.flatMap(({ folder, name, found }) =>
    found === null ? placeOfLookup(locate(folder), name) : locate(found),
  );
  return [...(wanted ?? []), ...(meta?.dependencies?.map(({ path }) => locate(path)) ?? [])];
}

export class Plan {
  /** What is still to cook. */
  readonly steps: Step[] = [];
  /** Of the assets that need no cook, or have had it. */
  readonly results: CookResult[] = [];
  private readonly claims = new Map<string, Selected[]>();
  private waiting: Selected[];

  constructor(
    readonly snapshot: Snapshot,
    private readonly request: CookRequest,
    private readonly selection: Selection,
  ) {
    this.waiting = selection.targets.filter(
      ({ project, meta }) => !request.skipsNew || project?.cooksNewSources || meta,
    );
  }

  /** Gives a step or a result to each source that has neither yet. */
  async decide(pace: Pace): Promise<void> {
    while (this.waiting.length > 0) {
      const round = this.waiting.filter((target) => this.claim(target));
      this.waiting = [];
      for (const [index, target] of round.entries()) {
        await pace((index / round.length) * PLAN_SHARE, `Checking ${nameOf(target.source)}`);
        await this.examine(target);
      }
    }
  }

  /** Takes in the sources that an output refers to, which for a new model are known only once it is cooked. */
  follow(user: Selected, meta: MetaFile | undefined): void {
    const { snapshot, selection } = this;
    const locate = (route: string): string => snapshot.locate(user.outputStem, route);
    selection.folders.add(folderOf(user.outputStem));
    for (const path of pathsIn(user.outputStem, meta)) {
      if (!snapshot.access.allows(user.source, path)) continue;
      // A texture that is missing may appear together with its folder.
      const nearest = [...upwardsFrom(folderOf(path))].find((at) => snapshot.folders.entryAt(at)?.type === 'directory');
      if (nearest !== undefined && (nearest === folderOf(path) || snapshot.access.isInProjectOf(user.source, path)))
        selection.folders.add(nearest);
    }
    for (const path of meta?.dependencies?.map((dependency) => locate(dependency.path)) ?? [])
      if (snapshot.access.allows(user.source, path)) snapshot.slots.addLibrary(path);
    if (meta?.uses) snapshot.slots.addLibrary(user.source);
    for (const source of meta?.uses?.map((use) => locate(use.source)) ?? []) {
      if (!snapshot.access.allows(user.source, source)) continue;
      if (!(snapshot.folders.hasFile(source) || isEmbedded(snapshot, source))) continue;
      if (cookedPathOf(snapshot, source, user).output === undefined) continue;
      const keeps = user.keeps === 'nothing' ? 'nothing' : 'flags';
      this.waiting.push({ ...targetOfSource(snapshot, source, user.placement), keeps, isFollower: true });
    }
  }

  /** As things stand. Before the plan is executed, that is the answer of a check or a listing. */
  report(): CookReport {
    const { orphans, diagnostics, leftOut, folders } = this.selection;
    const undone = this.steps.map(({ before }): CookResult => {
      return { outcome: before.state === 'fresh' ? 'unchanged' : 'outdated', diagnostics: [], ...before };
    });
    const listed = (this.request.only ? [] : orphans).map((orphan): CookResult => {
      return { ...judgeLoneOutput(orphan), outcome: 'listed', diagnostics: [] };
    });
    const results = [...this.results, ...undone, ...listed].sort((a, b) => (pathOf(a) < pathOf(b) ? -1 : 1));
    return { results, diagnostics, leftOut, folders: [...folders] };
  }

  /** Notes the target's place, and tells whether it is new. */
  private claim(target: Selected): boolean {
    const place = claimOf(target);
    const claims = this.claims.get(place) ?? [];
    if (claims.some((other) => inputOf(other) === inputOf(target))) return false;
    this.claims.set(place, [...claims, target]);
    return true;
  }

  /** Of two sources with one output, the one that has been cooked to it goes on. */
  private twinOf(target: Selected): Obstacle | undefined {
    const { source, output, outputStem, meta } = target;
    const twin = this.claims.get(claimOf(target))?.find((other) => other !== target);
    if (!twin || (meta && twin.source !== source && isCookedFrom(this.snapshot, outputStem, meta, source)))
      return undefined;
    const reason = `${routeTo(folderOf(source), inputOf(twin))} has the same output, ${nameOf(output ?? outputStem)}`;
    return { cause: 'twin', reason, file: twin.source };
  }

  private async examine(target: Selected): Promise<void> {
    const { snapshot } = this;
    const { source, part, outputStem, output, placement, meta, keeps, isFollower } = target;
    const { flags, only } = this.request;
    if (only && output !== undefined && !only.includes(output)) return this.follow(target, meta);
    // Forcing a model does not give up the edits to a texture that nobody named.
    const force = !!this.request.force && (!isFollower || part !== undefined || only !== undefined);
    const obstacle = this.twinOf(target) ?? obstacleOf(snapshot, target);
    // The place is settled, and an output that was named stays where it is.
    const { container, cube } = placement;
    const given = Object.assign({}, keeps !== 'nothing' && meta?.flags, flags, { container, cube });
    const recipe = recipeOf(snapshot, target, given);
    const before = await judge(snapshot, target, recipe.options, obstacle);
    if (obstacle && !(force && obstacle.cause === 'rival')) {
      const cure = CURES[obstacle.cause];
      const message = `Not cooked: ${obstacle.reason}. ${cure}`;
      const diagnostics: Diagnostic[] = cure ? [{ severity: 'error', message }] : [];
      // Two pictures with one name are no fault until someone cooks them.
      const isUntried = obstacle.cause === 'twin' && !meta;
      this.results.push({
        ...before,
        ...(isUntried && { state: 'uncooked' }),
        outcome: 'failed',
        diagnostics,
        causes: obstacle.file === undefined ? [] : [obstacle.file],
      });
    } else if (before.state === 'fresh' && keeps !== 'options') {
      const causes = meta?.warnings && pathsIn(outputStem, meta);
      // Extending a spread copy is slow in V8, and this is the path of every asset in a check.
      this.results.push(
        Object.assign(before, { outcome: 'unchanged' as const, diagnostics: warningsOf(target), causes }),
      );
    } else {
      if (keeps === 'options' && meta) {
        const unchosen = pickOptions(layerOptions(recipe.options), ['slot', 'container', 'cube']);
        const recorded = layerOptions({ ...DEFAULT_OPTIONS, ...meta.options }, flags, unchosen);
        recipe.options = optionsToStore(recorded, target.importer);
      }
      const importId = meta?.imported && meta.importer.id;
      this.steps.push({
        target,
        before,
        job: {
          options: recipe.options,
          flags: recipe.flags,
          usedBy: recipe.usedBy,
          source,
          part,
          outputStem,
          output,
          placement,
          force,
          importId,
        },
      });
    }
    if (before.state === 'fresh') this.follow(target, meta);
  }
}

/** Throws when cancelled. A fault in a file is in the report, and stops no other file. */
export async function plan(request: CookRequest, task: Task): Promise<Plan> {
  const namedPaths = [...request.paths, request.out ?? ''];
  const [snapshot, pace] = [new Snapshot({ ...request, namedPaths }), paceOf(task)];
  const made = new Plan(snapshot, request, await select(snapshot, request, pace));
  await made.decide(pace);
  return made;
}
