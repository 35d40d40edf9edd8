import type { VNode } from 'preact';
import { Select, ToolButton } from '../shell/controls';
import type { KeyBinding } from '../shell/keys';
import type { LoadedModel } from './loadModel';
import { FRAME_SECONDS, type PlayerControls } from './usePlayer';

const SPEEDS = [0.1, 0.25, 0.5, 1, 2, 4].map((value) => ({ value, label: `${value}×` }));
/** More would be a smear along the timeline. */
const MAX_MARKS = 100;

function step(player: PlayerControls, frames: number): void {
  player.seek((Math.round((player.moment?.time ?? 0) / FRAME_SECONDS) + frames) * FRAME_SECONDS);
}

export function playerKeys(player: PlayerControls, { clips }: LoadedModel): KeyBinding[] {
  if (clips.length === 0) return [];
  const next = (key: string): number => (player.index + (key === ']' ? 1 : clips.length - 1)) % clips.length;
  return [
    { keys: ['Space'], label: 'Play or pause', run: player.toggle },
    { keys: [',', '.'], label: 'One frame back, forward', run: (key) => step(player, key === '.' ? 1 : -1) },
    { keys: ['[', ']'], label: 'Previous, next clip', run: (key) => player.choose(Math.max(0, next(key))) },
    { keys: ['L'], label: 'Loop', run: () => player.setLoops(!player.loops) },
  ];
}

/** The bar under the picture of a model that has clips, or should have. */
export function Player({ model, player }: { model: LoadedModel; player: PlayerControls }): VNode {
  const { moment, isPlaying } = player;
  const { duration = 0, marks = [] } = moment?.clip ?? {};
  const time = moment?.time ?? 0;
  const disabled = !moment;
  return (
    <div class="player" role="toolbar" aria-label="Player">
      <select
        title="Clip"
        aria-label="Clip"
        value={player.index}
        onChange={(event) => player.choose(Number(event.currentTarget.value))}
      >
        {model.clips.map(({ name }, index) => (
          <option key={index} value={index}>
            {name}
          </option>
        ))}
        <option value={-1}>{model.bonesOnly ? 'Rest pose' : 'Bind pose'}</option>
        {model.missingClips?.map((name) => (
          <option key={name} disabled>
            {name} (missing)
          </option>
        ))}
      </select>
      <ToolButton
        label="One frame back"
        icon="chevron-left"
        shortcut=","
        disabled={disabled}
        onClick={() => step(player, -1)}
      />
      <ToolButton
        label={isPlaying ? 'Pause' : 'Play'}
        icon={isPlaying ? 'debug-pause' : 'play'}
        shortcut="Space"
        disabled={disabled}
        onClick={player.toggle}
      />
      <ToolButton
        label="One frame forward"
        icon="chevron-right"
        shortcut="."
        disabled={disabled}
        onClick={() => step(player, 1)}
      />
      {model.clips.length === 0 ? (
        <span class="grow muted">None of its clips was found. They may be in the game’s own files.</span>
      ) : (
        <span class="timeline">
          <input
            type="range"
            aria-label="Time"
            max={duration}
            step="any"
            value={time}
            disabled={disabled}
            onInput={(event) => player.seek(event.currentTarget.valueAsNumber)}
          />
          {marks.slice(0, MAX_MARKS).map((mark, index) => (
            <button
              key={index}
              class="mark"
              style={{ '--place': Math.max(0, Math.min(mark.time / duration, 1)) }}
              title={`${mark.name}, at ${mark.time.toFixed(2)} s`}
              aria-label={`Go to ${mark.name}`}
              onClick={() => player.seek(mark.time)}
            />
          ))}
        </span>
      )}
      <output aria-label="Clip time">
        {time.toFixed(2)} <span class="muted">/ {duration.toFixed(2)} s</span>
      </output>
      <Select label="Speed" value={player.speed} options={SPEEDS} onChange={player.setSpeed} />
      <ToolButton
        label="Loop"
        icon="sync"
        shortcut="L"
        pressed={player.loops}
        disabled={disabled}
        onClick={() => player.setLoops(!player.loops)}
      />
    </div>
  );
}
