import { useEffect, useMemo, useRef, useState } from 'preact/hooks';
import { type Clip, idleClip } from '../../src/asset/animation';
import { useSavedState } from '../shell/savedState';
import type { LoadedModel } from './loadModel';
import type { Moment } from './skinPose';

/** Neither Granny nor glTF has frames. This is the rate that most clips were made at. */
export const FRAME_SECONDS = 1 / 30;

/** It outlasts a reload of the file, and a hidden tab. */
interface PlayerChoice {
  /** Absent for the model's first choice, and null for no clip. */
  name?: string | null;
  /** Where the clip was last stopped. */
  time: number;
  isPlaying?: boolean;
  speed: number;
  /** Absent to go by the clip. */
  loops?: boolean;
}

export interface PlayerControls {
  /** Of the clip among the model's, or -1 for the mesh as stored. */
  index: number;
  moment?: Moment;
  isPlaying: boolean;
  speed: number;
  loops: boolean;
  /** The moment at which a model that has just been loaded is first drawn. */
  startOf(model: LoadedModel): Promise<Moment | undefined>;
  choose(index: number): void;
  toggle(): void;
  /** It pauses. */
  seek(time: number): void;
  setSpeed(speed: number): void;
  setLoops(loops: boolean): void;
}

function indexOf({ clips }: LoadedModel, name: PlayerChoice['name']): number {
  return name === null ? -1 : clips.indexOf(clips.find((clip) => clip.name === name) ?? idleClip(clips) ?? clips[0]);
}

export function usePlayer(model?: LoadedModel): PlayerControls {
  const [choice, setChoice] = useSavedState<PlayerChoice>('player', { time: 0, speed: 1 });
  const [loaded, setLoaded] = useState<{ model: LoadedModel; clip?: Clip }>();
  const [firstClips] = useState(() => new WeakMap<LoadedModel, Clip | undefined>());
  const [running, setRunning] = useState<number>();
  const index = model ? indexOf(model, choice.name) : -1;
  // The clip before stays on screen until the next has arrived.
  const clip = loaded && loaded.model === model ? loaded.clip : model && firstClips.get(model);
  const time = Math.min(running ?? choice.time, clip?.duration ?? Infinity);
  const isPlaying = clip !== undefined && (choice.isPlaying ?? model?.bonesOnly !== undefined);
  const loops = choice.loops ?? !clip?.holdsEnd;
  const change = (changes: Partial<PlayerChoice>): void => {
    setRunning(undefined);
    setChoice({ ...choice, time, ...changes });
  };
  const latest = useRef({ choice, time, change });
  latest.current = { choice, time, change };

  useEffect(() => {
    if (!model) return undefined;
    let isWanted = true;
    void (index < 0 ? Promise.resolve(undefined) : model.loadClip(index)).then(
      (one) => isWanted && setLoaded({ model, clip: one }),
    );
    return () => void (isWanted = false);
  }, [model, index]);

  useEffect(() => {
    if (!isPlaying) return undefined;
    const [from, startedAt] = [latest.current.time, performance.now()];
    const tick = (): void => {
      const reached = from + ((performance.now() - startedAt) / 1000) * choice.speed * (clip.speed ?? 1);
      if (reached >= clip.duration && !loops) return latest.current.change({ time: clip.duration, isPlaying: false });
      setRunning(reached % clip.duration || 0);
      frame = requestAnimationFrame(tick);
    };
    let frame = requestAnimationFrame(tick);
    return () => cancelAnimationFrame(frame);
  }, [isPlaying, clip, loops, choice]);

  return {
    index,
    moment: useMemo(() => clip && { clip, time }, [clip, time]),
    isPlaying,
    speed: choice.speed,
    loops,
    async startOf(next) {
      const first = indexOf(next, latest.current.choice.name);
      const one = first < 0 ? undefined : await next.loadClip(first);
      firstClips.set(next, one);
      return one && { clip: one, time: Math.min(latest.current.time, one.duration) };
    },
    choose: (next) => change({ name: model?.clips[next]?.name ?? null, time: 0, loops: undefined }),
    toggle: () => change({ isPlaying: !isPlaying, time: !isPlaying && time === clip?.duration ? 0 : time }),
    seek: (next) => change({ time: Math.max(0, Math.min(next, clip?.duration ?? 0)), isPlaying: false }),
    setSpeed: (speed) => change({ speed }),
    setLoops: (next) => change({ loops: next }),
  };
}
