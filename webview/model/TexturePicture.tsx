import type { VNode } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { Icon } from '../shell/controls';
import { call, type LoadedModel } from './loadModel';

const pictures = new WeakMap<LoadedModel, Map<string, Promise<ImageBitmap | null>>>();

function pictureOf(model: LoadedModel, path: string): Promise<ImageBitmap | null> {
  const known = pictures.get(model) ?? new Map<string, Promise<ImageBitmap | null>>();
  const picture =
    known.get(path) ?? call('texturePicture', path).then((png) => png && createImageBitmap(new Blob([png.slice()])));
  pictures.set(model, known.set(path, picture));
  return picture;
}

/** A material's texture in small, fetched when it first comes into sight, or a warning sign where there is none. */
export function TexturePicture({ model, path }: { model: LoadedModel; path: string | null }): VNode {
  const canvas = useRef<HTMLCanvasElement>(null);
  const readable = path !== null && model.textures.traits(path) ? path : undefined;
  useEffect(() => {
    let isWanted = true;
    const draw = (picture: ImageBitmap | null): void => {
      if (!picture || !isWanted || !canvas.current) return;
      Object.assign(canvas.current, { width: picture.width, height: picture.height })
        .getContext('2d')
        ?.drawImage(picture, 0, 0);
    };
    if (readable) void pictureOf(model, readable).then(draw);
    return () => void (isWanted = false);
  }, [model, readable]);
  return readable ? <canvas ref={canvas} class="texture-picture" aria-hidden="true" /> : <Icon name="warning" />;
}
