// Small files whose layout the inspector's tests know by heart.
import { gridDraft, newFileDraft, RecordDraft, u32Draft } from '../../src/homm5/container/writer';

/** A P6 whose pixel (x, y) is (x, y, 200). With sides of two digits its raster starts at byte 13. */
export function gradientPpm(width = 16, height = 12) {
  const pixels = Array.from({ length: width * height }, (_, at) => [at % width, Math.floor(at / width), 200]);
  return new Uint8Array([...Buffer.from(`P6\n${width} ${height}\n255\n`), ...pixels.flat()]);
}

/** A flat terrain with `cellSide` squared cells in /1/1/16, besides their grid's width and height. */
export function terrainWithCells(tiles: number, cellSide: number) {
  const side = tiles + 1;
  const grid = (tag: number, cells: ArrayBufferView) => gridDraft(tag, { width: side, height: side, cells });
  const byte = (tag: number, value: number) => new RecordDraft(tag, Uint8Array.of(value));
  const cells = Array.from({ length: cellSide ** 2 }, (_, at) => new RecordDraft(3, [byte(2, 0), byte(3, at)]));
  const terrain = new RecordDraft(1, [
    u32Draft(2, tiles),
    u32Draft(3, tiles),
    grid(5, new Float32Array(side * side).fill(2)),
    grid(7, new Uint8Array(side * side).fill(16)),
    new RecordDraft(16, [u32Draft(1, cellSide), u32Draft(2, cellSide), ...cells]),
  ]);
  return newFileDraft([terrain]).serialise();
}

/** A grey PFM with these values, in rows from the bottom. */
export function greyPfm(width: number, values: number[]) {
  const header = Buffer.from(`Pf ${width} ${values.length / width} -1\n`);
  return Buffer.concat([header, Buffer.from(Float32Array.from(values).buffer)]);
}
