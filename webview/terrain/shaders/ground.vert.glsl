// See GroundMesh for both.
attribute vec4 facing;
attribute vec4 traits;

varying vec3 vWorld;
varying vec4 vFacing;
varying vec4 vTraits;

void main() {
  vWorld = position;
  vFacing = facing;
  vTraits = traits * vec4(1.0, 1.0, 255.0, 255.0 / 8.0);
  gl_Position = projectionMatrix * viewMatrix * vec4(position, 1.0);
}
