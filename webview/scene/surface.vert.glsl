// Four texels for each part, and for each bone's matrix: see partTable.ts.
uniform highp sampler2D partTable, boneTable;
uniform float inverseSize;
// The bone whose vertices are marked, or -1.
uniform float selectedBone;
// What lies on its positive side is cut away.
uniform vec4 sectionPlane;
// Of a point cloud: its middle, and the distance between its points times half the picture's height.
uniform vec4 cloud;

attribute float part;
attribute vec2 octNormal;
attribute vec4 tint;
// The tangent, and the bitangent's sign.
attribute vec4 frame;
attribute vec4 bones;
attribute vec4 weights;

varying vec3 vView;
varying vec3 vNormal;
varying vec2 vUv;
varying vec4 vDiffuse;
varying vec4 vSpecular;
varying vec4 vEmissive;
varying vec4 vAmbient;
#ifdef HAS_TANGENTS
varying vec4 vTangent;
#endif
#ifdef SECTION
varying float vBeyond;
#endif

// As a share of the model's size.
const float NORMAL_LENGTH = 0.02;

mat4 entryOf(highp sampler2D table, float index) {
  int first = int(index) * 4;
  ivec2 at = ivec2(first % TABLE_WIDTH, first / TABLE_WIDTH);
  return mat4(
    texelFetch(table, at, 0),
    texelFetch(table, at + ivec2(1, 0), 0),
    texelFetch(table, at + ivec2(2, 0), 0),
    texelFetch(table, at + ivec2(3, 0), 0)
  );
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

// From the stored place to where the skin or the instance puts it.
mat4 placement() {
#if defined(SKINNED)
  if (weights == vec4(0.0)) return mat4(1.0);
  mat4 sum = mat4(0.0);
  for (int slot = 0; slot < 4; slot++) if (weights[slot] > 0.0) sum += weights[slot] * entryOf(boneTable, bones[slot]);
  return sum;
#elif defined(USE_INSTANCING)
  return instanceMatrix;
#else
  return mat4(1.0);
#endif
}

void main() {
  mat4 own = entryOf(partTable, part);
  vDiffuse = own[0];
  vSpecular = own[1];
  vEmissive = own[2];
  vAmbient = own[3];
  bool isHidden = vEmissive.a < 0.0;
#ifdef SKINNED
  float share = dot(weights, vec4(equal(bones, vec4(selectedBone))));
  if (share > 0.0) vEmissive.a = 0.7 + 1.3 * share;
#endif
#if defined(SHOW_BONES)
  vDiffuse.rgb = boneColor();
#elif defined(SHOW_TINT)
  vDiffuse.rgb = tint.rgb;
#elif defined(HAS_TINT) && defined(PBR)
  vDiffuse *= tint;
#elif defined(HAS_TINT)
  vDiffuse.rgb *= tint.rgb;
#endif
#ifdef HAS_UVS
  vUv = uv;
#else
  vUv = vec2(0.0);
#endif

  mat4 placed = placement();
  vec4 local = vec4((placed * vec4(position, 1.0)).xyz, 1.0);
  vec3 direction = vec3(0.0, 0.0, 1.0);
#ifdef HAS_NORMALS
  direction = mat3(placed) * unpackNormal(octNormal / float(NORMAL_RANGE));
#endif
#ifdef NORMAL_LINES
  local.xyz += normalize(direction) * float(gl_VertexID & 1) * NORMAL_LENGTH / inverseSize;
#endif
#ifdef SECTION
  vBeyond = dot(sectionPlane, local);
#endif
#ifdef UV_SPACE
  local = vec4(vUv.x, 1.0 - vUv.y, 0.0, 1.0);
#endif
  vec4 view = modelViewMatrix * local;
  vView = view.xyz * inverseSize;
  vNormal = normalize(normalMatrix * direction);
#ifdef HAS_TANGENTS
  vTangent = vec4(mat3(modelViewMatrix) * mat3(placed) * frame.xyz, frame.w);
#endif
  gl_Position = isHidden ? vec4(2.0, 2.0, 2.0, 1.0) : projectionMatrix * view;
  gl_PointSize = float(POINT_SIZE);
#ifdef CLOUD
  gl_PointSize *= clamp(cloud.w * projectionMatrix[1][1] / gl_Position.w / gl_PointSize, 0.4, 2.0);
#if !defined(HAS_NORMALS) && !defined(HAS_TINT)
  // With nothing to light, depth alone shows the shape.
  vDiffuse.rgb *= clamp(0.72 + 1.2 * (view.z - (modelViewMatrix * vec4(cloud.xyz, 1.0)).z) * inverseSize, 0.3, 1.2);
#endif
#endif
}
