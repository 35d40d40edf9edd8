import type { VNode } from 'preact';
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { RgbaImage } from '../../../src/asset/texture';
import { Icon } from '../../shell/controls';
import { breakable } from '../../shell/panel';
import { Picture } from '../../terrain/panels/Picture';

export interface Entry<Value> {
  name: string;
  /** Its category, then the folders by which a large category is divided. */
  groups: string[];
  /** Tells it from the others, and is searched too. */
  key: string;
  value: Value;
  picture: () => Promise<RgbaImage | null>;
}

/** A cell is too narrow for most names, which have no spaces. */
const WORD_STARTS = /(?<=_)|(?<=[a-z])(?=[A-Z\d])/;

const pictures = new WeakMap<object, RgbaImage | null>();
/** One picture at a time, so that an edit never waits on the worker behind a screenful of them. */
let latestPicture: Promise<unknown> = Promise.resolve();

export function PaletteCell<Value>({
  entry,
  isChosen,
  onChoose,
}: {
  entry: Entry<Value>;
  isChosen: boolean;
  onChoose: () => void;
}): VNode {
  const [image, setImage] = useState(pictures.get(entry));
  const button = useRef<HTMLButtonElement>(null);
  useEffect(() => {
    let isInSight = false;
    const fetch = async (): Promise<void> => {
      if (isInSight && !pictures.has(entry)) pictures.set(entry, await entry.picture().catch(() => null));
      setImage(pictures.get(entry));
    };
    const observer = new IntersectionObserver((sightings) => {
      isInSight = sightings.at(-1)!.isIntersecting;
      if (isInSight) latestPicture = latestPicture.then(fetch);
    });
    observer.observe(button.current!);
    return () => {
      isInSight = false;
      observer.disconnect();
    };
  }, [entry]);
  useLayoutEffect(() => void (isChosen && button.current?.scrollIntoView({ block: 'nearest' })), [isChosen]);
  return (
    <button
      ref={button}
      class="tool cell"
      title={`${entry.name}\n${entry.key}`}
      aria-pressed={isChosen}
      onClick={onChoose}
    >
      {image ? <Picture image={image} /> : <span class="preview">{image === null && <Icon name="location" />}</span>}
      <span class="name">{breakable(entry.name, WORD_STARTS)}</span>
    </button>
  );
}
