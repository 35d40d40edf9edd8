import {
  DoubleSide,
  Matrix4,
  type Object3D,
  OrthographicCamera,
  type Scene,
  ShaderMaterial,
  type Texture,
  Vector3,
  type WebGLRenderer,
  WebGLRenderTarget,
} from 'three';
import type { Bounds, Vec3 } from '../../../src/asset/model';
import { boxOf } from '../../scene/meshBuffers';

const SIDE = 2048;
/** Above the highest ground, for what stands on it. */
const HEADROOM = 40;

/**
 * The objects' outlines as the sun sees them, drawn once for each change of the map. Only the ground takes these
 * shadows, so an outline is enough and no depths are compared.
 */
export class ObjectShadows {
  private readonly target = new WebGLRenderTarget(SIDE, SIDE);
  private readonly camera = new OrthographicCamera();
  /** Hides what is buried, such as a wall's foundation. */
  private readonly occluder = new ShaderMaterial({ colorWrite: false, side: DoubleSide });

  draw(
    renderer: WebGLRenderer,
    objects: Object3D,
    ground: Scene,
    bounds: Bounds,
    toSun: Vec3,
  ): { texture: Texture; toShadow: Matrix4 } {
    const { camera, target, occluder } = this;
    camera.up.set(0, 0, 1);
    camera.lookAt(new Vector3(...toSun).negate());
    camera.updateMatrixWorld();
    const { min, max } = boxOf(bounds).expandByScalar(2).applyMatrix4(camera.matrixWorldInverse);
    Object.assign(camera, {
      left: min.x,
      right: max.x,
      bottom: min.y,
      top: max.y,
      near: -max.z - HEADROOM,
      far: -min.z,
    });
    camera.updateProjectionMatrix();

    renderer.setRenderTarget(target);
    renderer.setClearColor(0, 0);
    ground.overrideMaterial = occluder;
    renderer.render(ground, camera);
    ground.overrideMaterial = null;
    renderer.autoClear = false;
    renderer.render(objects, camera);
    renderer.autoClear = true;
    renderer.setRenderTarget(null);
    return {
      texture: target.texture,
      toShadow: new Matrix4().multiplyMatrices(camera.projectionMatrix, camera.matrixWorldInverse),
    };
  }
}
