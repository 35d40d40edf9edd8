// A map's own light. The formula is the one that homm5-editor reports of the game.
import type { Vec3 } from '../../asset/model';
import { type Daylight, mixColors } from '../ground/look';
import type { GameMap } from './map';
import { FLOORS } from './terrain';
import { Documents, type XdbNode } from '../xdb/documents';
import { child, childItems, childNumber, vectorOf, type XmlElement } from '../xdb/xml';

const LIGHT_ELEMENTS = {
  surface: ['AmbientLight', 'GroundAmbientLights'],
  underground: ['UndergroundAmbientLight', 'UndergroundAmbientLights'],
};

const COLOR_SCALE = 4;
/** The game adds torches to its nights and fog to its glare, and we do not. Beyond these, our own light shows more. */
const [DIMMEST, BRIGHTEST] = [0.5, 1.8];
/** A sun that is lower casts shadows across half the map. */
const LOWEST_SUN = 0.25;

function daylightOf(light: XmlElement): Daylight | undefined {
  const [pitch, yaw] = ['Pitch', 'Yaw'].map((name) => (childNumber(light, name) * Math.PI) / 180);
  const toSun: Vec3 = [-Math.sin(pitch) * Math.cos(yaw), -Math.sin(pitch) * Math.sin(yaw), Math.cos(pitch)];
  const [ambient, lit, shaded] = ['AmbientColor', 'LightColor', 'ShadeColor'].map(
    (name) => vectorOf(child(light, name)).map((value) => value * COLOR_SCALE) as Vec3,
  );
  const [red, green, blue] = mixColors(ambient, lit, toSun[2]);
  const onLevelGround = 0.3 * red + 0.59 * green + 0.11 * blue;
  const isFit = toSun[2] >= LOWEST_SUN && onLevelGround >= DIMMEST && onLevelGround <= BRIGHTEST;
  return isFit ? { toSun, ambient, lit, shaded } : undefined;
}

/** A light that is missing is worth no warning, since ours stands in. */
export async function readLights({ input, resolver }: Documents, map: XdbNode): Promise<GameMap['lights']> {
  const quiet = new Documents(input, resolver);
  const lights: GameMap['lights'] = {};
  for (const floor of FLOORS) {
    const [single, list] = LIGHT_ELEMENTS[floor];
    const reference = [...childItems(map.element, list), child(map.element, single)].find((one) => one?.href);
    const light = await quiet.follow(map, reference, 'AmbientLight');
    lights[floor] = light && daylightOf(light.element);
  }
  return lights;
}
