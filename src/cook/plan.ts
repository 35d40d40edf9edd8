// Decides what a cook has to do, and writes nothing.
import type { Diagnostic } from '../asset/diagnostics';
import { foldName } from '../io/folderListing';
import { folderOf, follow, nameOf, routeTo } from '../io/paths';
import { type Pace, paceOf, type Task } from '../io/task';
import type { CookJob } from './importJob';
import type { MetaFile } from './meta';
import type { CookReport, CookRequest, CookResult } from './request';
import { select, type Selected, type Selection } from './selection';
import { Snapshot } from './snapshot';
import { judge, judgeLoneOutput, type Obstacle, obstacleOf } from './staleness';
import { type CookState, pathOf } from './status';
import { cookedPathOf, recipeOf, targetOfSource } from './target';

/** The share of the progress bar that planning takes. */
export const PLAN_SHARE = 0.1;

const CURES: Record<Obstacle['cause'], string | undefined> = {
  // The fault is told once, at its line.
  config: undefined,
  outside: 'Trust the workspace to allow that.',
  rival: 'Rename one of the sources.',
  twin: 'Rename one of them, or exclude one in helio.json.',
};

/** One source to cook. */
export interface Step {
  target: Selected;
  before: CookState;
  job: CookJob;
}

/** Two sources collide even where only letter case differs, since a team's other machines may ignore it. */
function placeOf({ outputStem, importer }: Selected): string {
  return foldName(outputStem + (importer.runtimeExt ?? `\0${importer.id}`));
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

export class Plan {
  /** What is still to cook. */
  readonly steps: Step[] = [];
  /** Of the assets that need no cook, or have had it. */
  readonly results: CookResult[] = [];
  private readonly claims = new Map<string, Selected[]>();
  private waiting: Selected[];

  constructor(
    readonly snapshot: Snapshot,
    readonly request: CookRequest,
    private readonly selection: Selection,
  ) {
    this.waiting = selection.targets.filter(({ project, meta }) => !request.skipsNew || project || meta);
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
  follow({ source: user, outputStem, mirror }: Selected, meta: MetaFile | undefined): void {
    const { snapshot, selection } = this;
    const locate = (route: string): string => follow(folderOf(outputStem), route);
    selection.folders.add(folderOf(outputStem));
    for (const path of meta?.dependencies?.map((dependency) => locate(dependency.path)) ?? []) {
      if (!snapshot.access.allows(user, path)) continue;
      selection.folders.add(folderOf(path));
      snapshot.roles.addLibrary(path);
    }
    for (const source of meta?.uses?.map((use) => locate(use.source)) ?? []) {
      if (!snapshot.access.allows(user, source) || !snapshot.folders.hasFile(source)) continue;
      if (cookedPathOf(snapshot, source, { source: user, mirror }) === undefined) continue;
      selection.folders.add(folderOf(source));
      const keeps = (this.request.keeps ?? 'nothing') === 'nothing' ? 'nothing' : 'flags';
      this.waiting.push({ ...targetOfSource(snapshot, source, mirror), keeps, isFollower: true });
    }
  }

  /** As things stand. Before the plan is executed, that is the answer of a check or a listing. */
  report(): CookReport {
    const { orphans, diagnostics, ignoredCount, folders } = this.selection;
    const undone = this.steps.map(({ before }): CookResult => {
      return { ...before, outcome: before.state === 'fresh' ? 'unchanged' : 'outdated', diagnostics: [] };
    });
    const listed = (this.request.only ? [] : orphans).map((orphan): CookResult => {
      return { ...judgeLoneOutput(orphan), outcome: 'listed', diagnostics: [] };
    });
    const results = [...this.results, ...undone, ...listed].sort((a, b) => (pathOf(a) < pathOf(b) ? -1 : 1));
    return { results, diagnostics, ignoredCount, folders: [...folders] };
  }

  /** Notes the target's place, and tells whether it is new. */
  private claim(target: Selected): boolean {
    const place = placeOf(target);
    const claims = this.claims.get(place) ?? [];
    if (claims.some(({ source }) => source === target.source)) return false;
    this.claims.set(place, [...claims, target]);
    return true;
  }

  private twinOf(target: Selected): Obstacle | undefined {
    const { source, output, outputStem } = target;
    const twin = this.claims.get(placeOf(target))?.find((other) => other !== target);
    if (!twin) return undefined;
    const reason = `${routeTo(folderOf(source), twin.source)} has the same output, ${nameOf(output ?? outputStem)}`;
    return { cause: 'twin', reason };
  }

  private async examine(target: Selected): Promise<void> {
    const { snapshot } = this;
    const { source, outputStem, output, mirror, meta, keeps, isFollower } = target;
    const { flags, only } = this.request;
    if (only && output !== undefined && !only.includes(output)) return this.follow(target, meta);
    // Forcing a model does not give up the edits to a texture that nobody named.
    const force = !!this.request.force && (!isFollower || only !== undefined);
    const obstacle = this.twinOf(target) ?? obstacleOf(snapshot, target);
    const recipe = recipeOf(snapshot, target, keeps === 'nothing' ? flags : { ...meta?.flags, ...flags });
    const before = await judge(snapshot, target, recipe.options, obstacle);
    if (obstacle && !(force && obstacle.cause === 'rival')) {
      const cure = CURES[obstacle.cause];
      const message = `Not cooked: ${obstacle.reason}. ${cure}`;
      this.results.push({ ...before, outcome: 'failed', diagnostics: cure ? [{ severity: 'error', message }] : [] });
    } else if (before.state === 'fresh' && keeps !== 'options') {
      // Extending a spread copy is slow in V8, and this is the path of every asset in a check.
      this.results.push(Object.assign(before, { outcome: 'unchanged' as const, diagnostics: warningsOf(target) }));
    } else {
      if (keeps === 'options' && meta)
        recipe.options = recipeOf(snapshot, target, { ...meta.options, ...flags }).options;
      this.steps.push({ target, before, job: { ...recipe, source, outputStem, output, mirror, force } });
    }
    if (before.state === 'fresh') this.follow(target, meta);
  }
}

/** Throws when cancelled. A fault in a file is in the report, and stops no other file. */
export async function plan(request: CookRequest, task: Task): Promise<Plan> {
  const [snapshot, pace] = [new Snapshot(request), paceOf(task)];
  const made = new Plan(snapshot, request, await select(snapshot, request, pace));
  await made.decide(pace);
  return made;
}
