import {
  MathUtils,
  MOUSE,
  OrthographicCamera,
  PerspectiveCamera,
  Quaternion,
  type Ray,
  Raycaster,
  Sphere,
  Spherical,
  TOUCH,
  Vector2,
  Vector3,
} from 'three';
import { OrbitControls } from 'three/addons/controls/OrbitControls.js';
import type { Bounds, Model, Vec3 } from '../../src/asset/model';
import { HOME_VIEW } from '../../src/mesh/draw/studio';
import { isDrag } from '../shell/clicks';
import { loadState, saveState } from '../shell/savedState';
import { FIELD_OF_VIEW, fitCorners, HALF_VIEW } from './framing';
import { boxOf } from './meshBuffers';

/** The depth range reaches this many of the subject's radii from its centre, which leaves room for a grid. */
const DEPTH_REACH = 4;
/** A subject that grew, shrank or moved by this many times its size is another subject, and is framed anew. */
const OTHER_SUBJECT = 20;

/** In degrees. Azimuth 0 looks at the front (from +z when y is up, from -y when z is up), and 90 at the +x side. */
export interface Direction {
  azimuth: number;
  elevation: number;
}

export interface OrbitOptions {
  /** Names the camera in the page's saved state. */
  stateKey?: string;
  home?: Direction;
  /** `ground` pans along the ground and stays above it. `flat` is orthographic and never turns. */
  motion?: 'free' | 'ground' | 'flat';
}

/** A box around the target that fills a canvas of this shape. */
interface Fit {
  size: Vec3;
  aspect: number;
  /** From the box's centre to the target, for a box whose picture is centred instead of its centre. */
  offset?: Vec3;
}

interface SavedCamera {
  position: Vec3;
  target: Vec3;
  isOrthographic: boolean;
  subject: Bounds;
  fit?: Fit;
}

/** OrbitControls tells of a move only above a fixed length, which a tiny model never reaches. */
class AnyScaleControls extends OrbitControls {
  onUpdate?: () => void;

  override update(): boolean {
    const hasMoved = super.update();
    this.onUpdate?.();
    return hasMoved;
  }
}

function sphereOf(bounds: Bounds): Sphere {
  const sphere = boxOf(bounds).getBoundingSphere(new Sphere());
  sphere.radius ||= 1;
  return sphere;
}

function isSameSubject(a: Sphere, b: Sphere): boolean {
  const reach = Math.max(a.radius, b.radius, a.center.distanceTo(b.center));
  return reach < OTHER_SUBJECT * Math.min(a.radius, b.radius);
}

/** The camera and its mouse controls. These always move a perspective camera, which the orthographic one follows. */
export class Orbit {
  isOrthographic: boolean;
  /** A button or a finger is down. */
  isDragging = false;
  private readonly perspective = new PerspectiveCamera(FIELD_OF_VIEW);
  private readonly orthographic = new OrthographicCamera();
  private controls?: AnyScaleControls;
  private subject?: Bounds;
  private isEnabled = true;
  private isLeftButtonTaken = false;
  /** Framed for a stand-in, and not moved since. */
  private isProvisional = false;
  /** What was last framed, until the user moves the camera. */
  private fit?: Fit;
  private readonly listening = new AbortController();

  constructor(
    private readonly canvas: HTMLCanvasElement,
    private readonly onChange: () => void,
    private readonly options: OrbitOptions = {},
  ) {
    this.isOrthographic = options.motion === 'flat' || (this.saved?.isOrthographic ?? false);
    this.dropFitOnGestures();
  }

  /** Up to date with the canvas's shape, and with a depth range that suits the subject. */
  get camera(): PerspectiveCamera | OrthographicCamera {
    if (this.fit && this.fit.aspect !== this.aspect) this.fitTo(this.fit);
    const { perspective, orthographic, aspect, distance } = this;
    const { center, radius } = this.subject ? sphereOf(this.subject) : new Sphere(undefined, 1);
    const depth = center.sub(perspective.position).dot(perspective.getWorldDirection(new Vector3()));
    const [near, far] = [depth - DEPTH_REACH * radius, depth + DEPTH_REACH * radius];
    perspective.aspect = aspect;
    perspective.near = Math.max(near, distance / 50);
    perspective.far = Math.max(far, distance * 2);
    perspective.updateProjectionMatrix();
    if (!this.isOrthographic) return perspective;
    const top = distance * HALF_VIEW;
    Object.assign(orthographic, { top, bottom: -top, right: top * aspect, left: -top * aspect, near, far });
    orthographic.position.copy(perspective.position);
    orthographic.quaternion.copy(perspective.quaternion);
    orthographic.updateProjectionMatrix();
    orthographic.updateMatrixWorld();
    return orthographic;
  }

  get target(): Vector3 {
    return this.controls?.target ?? new Vector3();
  }

  get distance(): number {
    return this.perspective.position.distanceTo(this.target) || 1;
  }

  set enabled(isEnabled: boolean) {
    this.isEnabled = isEnabled;
    if (this.controls) this.controls.enabled = isEnabled;
  }

  /** Leaves the left button to a tool. The right one then orbits, and pans with Shift. */
  set hasTool(hasTool: boolean) {
    this.isLeftButtonTaken = hasTool;
    this.assignButtons();
  }

  /**
   * Call at each load. The camera stays where it is, or was before the page was hidden, unless the subject is new.
   * @param isPreview The bounds are a stand-in's, so the next call frames again unless the user has moved.
   */
  setSubject(bounds: Bounds, upAxis: Model['upAxis'], isPreview = false): void {
    const saved = this.isProvisional ? undefined : this.saved;
    const up = upAxis === 'z' ? new Vector3(0, 0, 1) : new Vector3(0, 1, 0);
    const controls = this.controls && this.perspective.up.equals(up) ? this.controls : this.connect(up);
    const sphere = sphereOf(bounds);
    this.subject = bounds;
    controls.minDistance = sphere.radius * 1e-5;
    controls.maxDistance = sphere.radius * 200;
    if (saved && (isPreview || isSameSubject(sphereOf(saved.subject), sphere))) {
      this.perspective.position.set(...saved.position);
      controls.target.set(...saved.target);
      this.fit = saved.fit;
      if (isPreview) this.subject = saved.subject;
      controls.update();
    } else {
      this.reset();
      this.isProvisional = isPreview;
    }
  }

  reset(): void {
    this.lookFrom(this.options.home ?? HOME_VIEW);
    this.frame();
  }

  lookFrom({ azimuth, elevation }: Direction): void {
    this.fit = undefined;
    const spherical = new Spherical(this.distance, MathUtils.degToRad(90 - elevation), MathUtils.degToRad(azimuth));
    const toWorld = new Quaternion().setFromUnitVectors(new Vector3(0, 1, 0), this.perspective.up);
    this.perspective.position.setFromSpherical(spherical.makeSafe()).applyQuaternion(toWorld).add(this.target);
    this.controls?.update();
  }

  /** Fills the view with the box, from the present direction. It stays fitted through resizes until the user moves. */
  frame(bounds = this.subject): void {
    if (!bounds || !this.subject) return;
    const box = boxOf(bounds);
    box.getCenter(this.target);
    // A model and a selection are turned about their own centre, which therefore stays the target.
    const isWholeGround = this.options.motion === 'ground' && bounds === this.subject;
    this.fitTo({ size: box.getSize(new Vector3()).toArray(), offset: isWholeGround ? [0, 0, 0] : undefined });
    this.controls?.update();
  }

  /** Where a point of the world is, in the window's pixels. */
  placeOf(point: Vector3): Vector2 {
    const { left, top, width, height } = this.canvas.getBoundingClientRect();
    const { x, y } = point.clone().project(this.camera);
    return new Vector2(left + ((x + 1) * width) / 2, top + ((1 - y) * height) / 2);
  }

  /** Follows a subject that has moved, so a fitted view stays fitted. */
  shift(offset: Vector3): void {
    this.perspective.position.add(offset);
    this.target.add(offset);
    this.controls?.update();
  }

  setOrthographic(isOrthographic: boolean): void {
    this.isOrthographic = isOrthographic;
    this.controls?.update();
  }

  /** In degrees. */
  turn(right: number, up: number): void {
    this.fit = undefined;
    this.controls?.rotateLeft(MathUtils.degToRad(-right));
    this.controls?.rotateUp(MathUtils.degToRad(up));
  }

  /** Moves the picture by this many pixels. */
  pan(right: number, down: number): void {
    this.fit = undefined;
    this.controls?.pan(right, down);
  }

  /** Above 1 moves closer. */
  zoom(factor: number): void {
    this.fit = undefined;
    this.controls?.dollyOut(factor);
  }

  rayAt({ clientX, clientY }: { clientX: number; clientY: number }): Ray {
    const { left, top, width, height } = this.canvas.getBoundingClientRect();
    const { camera } = this;
    const caster = new Raycaster();
    caster.setFromCamera(new Vector2(((clientX - left) / width) * 2 - 1, 1 - ((clientY - top) / height) * 2), camera);
    return this.isOrthographic ? caster.ray.recast(camera.near) : caster.ray;
  }

  dispose(): void {
    this.listening.abort();
    this.controls?.dispose();
  }

  private get aspect(): number {
    return this.canvas.clientWidth / this.canvas.clientHeight || 1;
  }

  private get saved(): SavedCamera | undefined {
    return loadState(this.options.stateKey ?? 'camera');
  }

  private fitTo({ size, offset }: Omit<Fit, 'aspect'>): void {
    const { perspective, aspect, subject, target, isOrthographic } = this;
    const { quaternion } = perspective;
    const toView = quaternion.clone().invert();
    const corners = Array.from({ length: 8 }, (_, corner) =>
      new Vector3(...size.map((side, axis) => side * (((corner >> axis) & 1) - 0.5))).applyQuaternion(toView),
    );
    const isCentred = offset && !isOrthographic;
    const ahead = new Vector3(0, 1, 0).applyQuaternion(quaternion).projectOnPlane(perspective.up).normalize();
    const { distance, shift } = fitCorners(
      corners,
      aspect,
      isOrthographic,
      isCentred ? ahead.clone().applyQuaternion(toView) : undefined,
    );
    target.sub(new Vector3(...(offset ?? []))).add(ahead.multiplyScalar(shift));
    perspective.position.set(0, 0, distance || (subject ? sphereOf(subject).radius : 1));
    perspective.position.applyQuaternion(quaternion).add(target);
    perspective.updateMatrixWorld();
    this.fit = { size, aspect, offset: offset && ahead.toArray() };
  }

  /** The controls' own events would count a click with a shaky hand as a move. */
  private dropFitOnGestures(): void {
    const { canvas } = this;
    // Captured, to come before the controls save the camera.
    const options = { capture: true, passive: true, signal: this.listening.signal };
    let press: PointerEvent | undefined;
    const onMove = (event: PointerEvent): void => {
      if (this.isDragging && press && isDrag(press, event)) this.fit = undefined;
    };
    const onWheel = (): void => {
      if (this.isEnabled) this.fit = undefined;
    };
    canvas.addEventListener('pointerdown', (event) => (press = event), options);
    canvas.addEventListener('pointermove', onMove, options);
    canvas.addEventListener('wheel', onWheel, options);
  }

  /** OrbitControls reads the up axis once, so another axis needs new controls. */
  private connect(up: Vector3): AnyScaleControls {
    const { motion = 'free' } = this.options;
    this.controls?.dispose();
    this.perspective.up.copy(up);
    const controls = new AnyScaleControls(this.perspective, this.canvas);
    controls.enabled = this.isEnabled;
    controls.zoomToCursor = true;
    controls.zoomSpeed = 2;
    if (motion === 'ground') Object.assign(controls, { screenSpacePanning: false, maxPolarAngle: Math.PI / 2 - 0.02 });
    if (motion === 'flat') {
      controls.enableRotate = false;
      controls.touches.ONE = TOUCH.PAN;
    }
    controls.addEventListener('start', () => (this.isDragging = true));
    controls.addEventListener('end', () => (this.isDragging = false));
    controls.onUpdate = () => this.moved();
    this.controls = controls;
    this.assignButtons();
    return controls;
  }

  private assignButtons(): void {
    const main = this.options.motion === 'flat' ? MOUSE.PAN : MOUSE.ROTATE;
    const [LEFT, RIGHT] = this.isLeftButtonTaken ? [null, main] : [main, MOUSE.PAN];
    if (this.controls) this.controls.mouseButtons = { LEFT, MIDDLE: MOUSE.PAN, RIGHT };
  }

  private moved(): void {
    const { perspective, target, isOrthographic, subject, fit } = this;
    this.isProvisional = false;
    perspective.updateMatrixWorld();
    const pose = { position: perspective.position.toArray(), target: target.toArray(), isOrthographic, subject, fit };
    saveState(this.options.stateKey ?? 'camera', pose);
    this.onChange();
  }
}
