varying vec3 vColor;

void main() {
  vec3 facing = normalize(mat3(instanceMatrix) * normal);
  vColor = instanceColor * daylight(facing, 1.0, 1.1 + 0.2 * facing.z);
  gl_Position = projectionMatrix * viewMatrix * instanceMatrix * vec4(position, 1.0);
}
