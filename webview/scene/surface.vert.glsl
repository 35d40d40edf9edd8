// Four texels for each part: see partTable.ts.
uniform highp sampler2D partTable;
uniform float inverseSize;

attribute float part;
attribute vec2 octNormal;
attribute vec4 tint;
attribute vec4 bones;
attribute vec4 weights;

varying vec3 vView;
varying vec3 vNormal;
varying vec2 vUv;
varying vec4 vDiffuse;
varying vec4 vSpecular;
varying vec4 vEmissive;
varying vec4 vAmbient;

vec4 partRow(int row) {
  int texel = int(part) * 4 + row;
  return texelFetch(partTable, ivec2(texel % TABLE_WIDTH, texel / TABLE_WIDTH), 0);
}

vec3 unpackNormal(vec2 folded) {
  vec3 n = vec3(folded, 1.0 - abs(folded.x) - abs(folded.y));
  n.xy -= max(-n.z, 0.0) * (step(0.0, n.xy) * 2.0 - 1.0);
  return n;
}

// Bones with nearby numbers, which are often neighbours, get hues far apart.
vec3 boneColor() {
  vec3 sum = vec3(0.0);
  for (int slot = 0; slot < 4; slot++)
    sum += weights[slot] * cos(6.283185 * (fract(bones[slot] * 0.618034) - vec3(0.0, 1.0, 2.0) / 3.0));
  float total = dot(weights, vec4(1.0));
  return total > 0.0 ? 0.588 + 0.412 * sum / total : vec3(0.627);
}

void main() {
  vDiffuse = partRow(0);
  vSpecular = partRow(1);
  vEmissive = partRow(2);
  vAmbient = partRow(3);
#if defined(SHOW_BONES)
  vDiffuse.rgb = boneColor();
#elif defined(SHOW_TINT)
  vDiffuse.rgb = tint.rgb;
#elif defined(HAS_TINT)
  vDiffuse.rgb *= tint.rgb;
#endif
#ifdef HAS_UVS
  vUv = uv;
#else
  vUv = vec2(0.0);
#endif

  vec4 local = vec4(position, 1.0);
  vec3 direction = vec3(0.0, 0.0, 1.0);
#ifdef HAS_NORMALS
  direction = unpackNormal(octNormal / float(NORMAL_RANGE));
#endif
#ifdef UV_SPACE
  local = vec4(vUv.x, 1.0 - vUv.y, 0.0, 1.0);
#endif
#ifdef USE_INSTANCING
  local = instanceMatrix * local;
  direction = mat3(instanceMatrix) * direction;
#endif
  vec4 view = modelViewMatrix * local;
  vView = view.xyz * inverseSize;
  vNormal = normalize(normalMatrix * direction);
  gl_PointSize = float(POINT_SIZE);
  bool isHidden = vEmissive.a < 0.0;
  gl_Position = isHidden ? vec4(2.0, 2.0, 2.0, 1.0) : projectionMatrix * view;
}
