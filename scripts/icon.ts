// Draws media/icon.png: a cube that shines like a sun.
import { join } from 'pathe';
import { encodePng } from '../src/formats/png/writer';
import { disk } from '../src/io/disk';
import { writeFile } from '../src/io/fileSystem';
import { ROOT } from './project';
import { smoothstep } from './samples/noise';
import { blend, type Paint, rasterise } from './samples/paint';

const SIDE = 256;

/** From a signed distance, with an edge one pixel soft. */
const coverage = (distance: number) => smoothstep(0.75 / SIDE, -0.75 / SIDE, distance);

const icon: Paint = (u, v) => {
  const [x, y] = [u - 0.5, v - 0.5];
  const [radius, angle] = [Math.hypot(x, y), Math.atan2(y, x)];
  let color = blend([36, 48, 84], [16, 21, 42], v);

  const offRay = angle - (Math.round((angle / Math.PI) * 6) * Math.PI) / 6;
  const along = radius * Math.cos(offRay);
  color = blend(
    color,
    [255, 196, 66],
    coverage(Math.hypot(radius * Math.sin(offRay), along - Math.max(0.335, Math.min(0.405, along))) - 0.021),
  );

  // The three faces of a cube seen along its diagonal meet where these two are 0.
  const [across, slope] = [Math.abs(x), y * Math.cos(Math.PI / 6) + Math.abs(x) / 2];
  const face = blend(blend([226, 88, 34], [255, 150, 44], coverage(x)), [255, 222, 112], coverage(slope));
  color = blend(color, face, coverage(Math.max(across, Math.abs(y) * Math.cos(Math.PI / 6) + across / 2) - 0.22));

  const corner = Math.hypot(Math.max(0, Math.abs(x) - 0.32), Math.max(0, Math.abs(y) - 0.32)) - 0.18;
  return [...color, 255 * coverage(corner)];
};

await writeFile(disk, join(ROOT, 'media/icon.png'), encodePng(rasterise(SIDE, SIDE, icon)));
