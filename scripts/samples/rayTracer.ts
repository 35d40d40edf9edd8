// The picture that every ray tracing course starts with.
import { Color, Plane, Ray, Sphere, Vector3 } from 'three';
import { hash } from './noise';
import type { Paint } from './paint';

const SUN = new Vector3(-0.65, 0.62, 0.45).normalize();
const FLOOR = new Plane(new Vector3(0, 1, 0));
const EYE = new Vector3(0, 1.5, 6.2);
const SAMPLES = 24;

const BALLS = (
  [
    [0, 0, 1, '#f4f4f4', 0.9],
    [-2.05, 0.3, 0.8, '#e2452f', 0.06],
    [1.95, 0.5, 0.72, '#1f7ae0', 0.06],
    [-0.85, 2, 0.36, '#ffc23d', 0.55],
    [0.9, 2.2, 0.28, '#2fb673', 0.06],
    [3.6, -4, 0.9, '#a65be0', 0.06],
  ] as const
).map(([x, z, radius, color, mirror]) => ({ shape: new Sphere(new Vector3(x, radius, z), radius), color: new Color(color), mirror }));

function sky(direction: Vector3): Color {
  const glow = Math.max(0, direction.dot(SUN)) ** 220 * 14;
  return new Color('#ffe6cc').lerp(new Color('#5c9cf0'), Math.min(1, Math.max(0, direction.y) * 3.2) ** 0.7).addScalar(glow);
}

function nearestHit(ray: Ray): { point: Vector3; normal: Vector3; color: Color; mirror: number } | undefined {
  const hits = BALLS.flatMap(({ shape, color, mirror }) => {
    const point = ray.intersectSphere(shape, new Vector3());
    return point ? [{ point, normal: point.clone().sub(shape.center).normalize(), color, mirror }] : [];
  });
  const point = ray.intersectPlane(FLOOR, new Vector3());
  const isDark = point && (Math.floor(point.x + 0.5) + Math.floor(point.z)) & 1;
  if (point) hits.push({ point, normal: FLOOR.normal, color: new Color(isDark ? '#4a5160' : '#e9e4da'), mirror: 0.1 });
  return hits.sort((a, b) => a.point.distanceTo(ray.origin) - b.point.distanceTo(ray.origin)).at(0);
}

function trace(ray: Ray, light: Vector3, bounces: number): Color {
  const hit = nearestHit(ray);
  if (!hit || bounces === 0) return sky(ray.direction);
  const { point, normal, color, mirror } = hit;
  const from = point.clone().addScaledVector(normal, 1e-4);
  const direct = BALLS.some(({ shape }) => new Ray(from, light).intersectsSphere(shape)) ? 0 : Math.max(0, normal.dot(light));
  const openness = BALLS.reduce((open, { shape }) => {
    const toBall = shape.center.clone().sub(from);
    return open * (1 - (Math.max(0, normal.dot(toBall)) * shape.radius ** 2) / toBall.length() ** 3);
  }, 1);
  const lit = new Color(0.3, 0.36, 0.48).multiplyScalar(openness).add(new Color(1, 0.88, 0.72).multiplyScalar(direct)).multiply(color);
  const reflected = trace(new Ray(from, ray.direction.clone().reflect(normal)), light, bounces - 1);
  const fresnel = mirror + (1 - mirror) * 0.6 * (1 + ray.direction.dot(normal)) ** 5;
  const haze = 1 - Math.exp(-((point.distanceTo(ray.origin) / 42) ** 2));
  return lit.lerp(mirror > 0.5 ? reflected.multiply(color) : reflected, fresnel).lerp(sky(ray.direction), haze);
}

export function spheres(width: number, height: number): Paint {
  return (u, v) => {
    const sum = new Color(0);
    for (let sample = 0; sample < SAMPLES; sample++) {
      const jitter = (salt: number) => ((hash(u * width * 2, v * height * 2, salt) + sample * [0.7549, 0.5698, 0.618, 0.4142][salt]) % 1) - 0.5;
      const [right, up] = [((u - 0.5) * width + jitter(0)) / height, 0.5 - v + jitter(1) / height];
      const direction = new Vector3(right * 0.64, up * 0.64 - 0.14, -1).normalize();
      const light = SUN.clone().add(new Vector3(jitter(2), 0, jitter(3)).multiplyScalar(0.22)).normalize();
      sum.add(trace(new Ray(EYE, direction), light, 4));
    }
    return sum.multiplyScalar(1 / SAMPLES).convertLinearToSRGB().toArray().map((value) => value * 255);
  };
}
