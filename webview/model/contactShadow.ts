import {
  BackSide,
  Mesh,
  type Object3D,
  OrthographicCamera,
  PlaneGeometry,
  ShaderMaterial,
  Vector3,
  type WebGLRenderer,
  WebGLRenderTarget,
} from 'three';
import type { Bounds, Model } from '../../src/asset/model';
import { boxOf } from '../scene/meshBuffers';
import type { Stage } from '../scene/stage';
import { Overlay } from './overlays';

const SIDE = 96;
const DARKNESS = 0.75;

const vertexShader = `
varying vec2 vUv;
void main() {
  vUv = uv;
  gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0);
}`;

/** A Gaussian blur of the alpha that reaches REACH steps, and fades out before the edge. */
const fragmentShader = `
uniform sampler2D map;
uniform float strength;
varying vec2 vUv;
void main() {
  vec2 sum = vec2(0.0);
  for (int y = -REACH; y <= REACH; y++) {
    for (int x = -REACH; x <= REACH; x++) {
      float weight = exp(-0.16 * float(x * x + y * y));
      sum += weight * vec2(textureLod(map, vUv + vec2(x, y) * 1.3 / ${SIDE}.0, 0.0).a, 1.0);
    }
  }
  vec2 inside = min(8.0 - 16.0 * abs(vUv - 0.5), 1.0);
  gl_FragColor = vec4(0.0, 0.0, 0.0, strength * inside.x * inside.y * sum.x / sum.y);
}`;

/** A soft dark patch on the ground: the model as seen from below, darker where it is nearer, and blurred. */
export class ContactShadow extends Overlay {
  private readonly targets = [true, false].map((depthBuffer) => new WebGLRenderTarget(SIDE, SIDE, { depthBuffer }));
  private readonly camera: OrthographicCamera;
  private readonly blur: Mesh<PlaneGeometry, ShaderMaterial>;
  private readonly listening = new AbortController();
  private isStale = true;

  /** @param caster Draws the model with its nearness to the camera as alpha. It is disposed with the shadow. */
  constructor(
    stage: Stage,
    bounds: Bounds,
    upAxis: Model['upAxis'],
    private readonly caster: Mesh<Mesh['geometry'], ShaderMaterial>,
  ) {
    const box = boxOf(bounds);
    const up = new Vector3().setComponent(upAxis === 'y' ? 1 : 2, 1);
    const size = box.getSize(new Vector3());
    const [height, half] = [size.dot(up), size.clone().projectOnPlane(up).length() * 0.6 + size.length() * 0.12];
    const gap = size.length() / 1000;
    const ground = new Mesh(new PlaneGeometry(half * 2, half * 2));
    super(
      box
        .getCenter(new Vector3())
        .addScaledVector(up, -height / 2 - gap)
        .toArray(),
      ground,
    );

    const material = (target: number, REACH: number, strength: number): ShaderMaterial =>
      new ShaderMaterial({
        vertexShader,
        fragmentShader,
        defines: { REACH },
        uniforms: { map: { value: this.targets[target].texture }, strength: { value: strength } },
      });
    this.camera = new OrthographicCamera(-half, half, half, -half, -gap, height * 1.1 + 2 * gap);
    this.camera.quaternion.setFromUnitVectors(new Vector3(0, 0, -1), up);
    this.camera.position.copy(this.position);
    this.blur = new Mesh(ground.geometry, material(0, 4, 1));
    this.blur.position.copy(this.position);
    for (const plane of [ground, this.blur]) plane.quaternion.copy(this.camera.quaternion);
    ground.geometry.setDrawRange(0, 6);
    ground.material = Object.assign(material(1, 0, DARKNESS), { side: BackSide, transparent: true, depthWrite: false });
    ground.renderOrder = -2;

    const { signal } = this.listening;
    signal.addEventListener(
      'abort',
      stage.on('frame', () => this.draw(stage.renderer)),
    );
    stage.canvas.addEventListener('webglcontextlost', () => this.release(), { signal });
  }

  /** Call it when the model has moved, or other parts of it show. */
  invalidate(): void {
    this.isStale = true;
  }

  override dispose(): void {
    super.dispose();
    this.listening.abort();
    this.release();
  }

  private release(): void {
    for (const resource of [...this.targets, this.blur.material, this.caster.material]) resource.dispose();
    this.isStale = true;
  }

  private draw(renderer: WebGLRenderer): void {
    if (!this.isStale || renderer.getContext().isContextLost()) return;
    this.isStale = false;
    renderer.setClearColor(0, 0);
    [this.caster, this.blur].forEach((object: Object3D, step) => {
      renderer.setRenderTarget(this.targets[step]);
      renderer.render(object, this.camera);
    });
    renderer.setRenderTarget(null);
  }
}
