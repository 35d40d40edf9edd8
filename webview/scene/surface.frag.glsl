// Colours arrive as sRGB. Light is added up in linear space, and the result is premultiplied by its alpha.

// Towards the key light: in world space when w is 1, else in view space.
uniform vec4 keyLight;
uniform float keyPower;
// The surroundings in view space, sharp in the first layer and fully blurred in the last: see environment.ts.
uniform mediump sampler3D environment;
uniform bool hasSunColors;
uniform vec3 sunColors[3];
// Below 1 on a light background, so that a white surface still stands out.
uniform float exposure;
uniform vec3 selectionColor;
uniform vec4 inkColor;
// Fragments whose alpha is outside this range belong to another pass.
uniform vec2 alphaRange;

uniform sampler2D diffuseMap, ambientMap, specularMap, shininessMap, emissiveMap, opacityMap, bumpMap, normalMap;
uniform sampler2D metallicMap, roughnessMap, occlusionMap;
uniform mat3 diffuseUv, ambientUv, specularUv, shininessUv, emissiveUv, opacityUv, bumpUv, normalUv;
uniform mat3 metallicUv, roughnessUv, occlusionUv;
uniform float bumpStrength, normalStrength, occlusionStrength;

varying vec3 vView;
varying vec3 vNormal;
varying vec2 vUv;
varying vec4 vDiffuse; // a: opacity
varying vec4 vSpecular; // a: shininess. Under PBR, r is metallic and g roughness.
varying vec4 vEmissive; // a: 1 when selected
varying vec4 vAmbient; // a: 1 when lit
#ifdef HAS_TANGENTS
varying vec4 vTangent;
#endif
#ifdef SECTION
varying float vBeyond;
#endif

const float PI = 3.141593;
// At strength 1, white stands this share of the texture's width above black.
const float BUMP_HEIGHT = 0.02;

vec2 placed(mat3 transform) {
  return (vec3(vUv, 1.0) * transform).xy;
}

vec3 toLinear(vec3 color) {
  return pow(max(color, 0.0), vec3(2.2));
}

bool isFront() {
#ifdef FLIP_SIDED
  return !gl_FrontFacing;
#else
  return gl_FrontFacing;
#endif
}

#if defined(MAP_BUMP) || defined(MAP_NORMAL)
// Tilts the normal by a vector whose x is the image's right and whose y is its up.
vec3 tilted(vec3 normal, vec2 uv, vec3 tilt) {
  vec3 acrossY = cross(dFdy(vView), normal), acrossX = cross(normal, dFdx(vView));
  vec2 byX = dFdx(uv), byY = dFdy(uv);
  vec3 right = acrossY * byX.x + acrossX * byY.x, down = acrossY * byX.y + acrossX * byY.y;
  float size = max(dot(right, right), dot(down, down));
  return size > 0.0 ? normalize((right * tilt.x - down * tilt.y) * inversesqrt(size) + normal * tilt.z) : normal;
}
#endif

vec3 surfaceNormal() {
#if defined(HAS_NORMALS) && !defined(FLAT)
  vec3 normal = normalize(vNormal);
#else
  vec3 normal = normalize(cross(dFdx(vView), dFdy(vView))) * (isFront() ? 1.0 : -1.0);
#endif
#ifndef SHOW_NORMALS
  if (!isFront()) normal = -normal;
#endif
#ifdef MAP_NORMAL
  // z is rebuilt, as two-channel maps do not store it.
  vec2 lean = texture2D(normalMap, placed(normalUv)).xy * 2.0 - 1.0;
  vec3 tilt = vec3(lean * normalStrength, sqrt(max(1.0 - dot(lean, lean), 0.01)));
#if defined(HAS_TANGENTS) && !defined(FLAT)
  vec3 right = vTangent.xyz * inversesqrt(max(dot(vTangent.xyz, vTangent.xyz), 1e-12));
  vec3 along = tilt.x * right * (isFront() ? 1.0 : -1.0) + tilt.y * cross(normal, right) * vTangent.w;
  // Parts of one model may come with tangents and without.
  normal = mix(tilted(normal, placed(normalUv), tilt), normalize(along + tilt.z * normal), abs(vTangent.w));
#else
  normal = tilted(normal, placed(normalUv), tilt);
#endif
#endif
#ifdef MAP_BUMP
  vec2 uv = placed(bumpUv);
  vec2 reach = max(0.5 / vec2(textureSize(bumpMap, 0)), 0.5 * fwidth(uv));
  vec2 u = vec2(reach.x, 0.0), v = vec2(0.0, reach.y);
  vec2 fall = vec2(
    texture2D(bumpMap, uv - u).r - texture2D(bumpMap, uv + u).r,
    texture2D(bumpMap, uv + v).r - texture2D(bumpMap, uv - v).r
  );
  normal = tilted(normal, uv, vec3(fall / (2.0 * reach) * BUMP_HEIGHT * bumpStrength, 1.0));
#endif
  return normal;
}

// Squares that turn redder along u and greener along v, with a mark in each light one's top left to show mirroring.
vec3 checker() {
  vec2 cell = vUv * 16.0, inside = fract(cell);
  vec2 wave = clamp((abs(fract(cell * 0.5 - 0.25) - 0.5) - 0.25) * 4.0 / max(fwidth(cell), 1e-6), -1.0, 1.0);
  float light = 0.5 + 0.5 * wave.x * wave.y;
  float mark = step(0.15, min(inside.x, inside.y)) * step(inside.x * 0.6 + inside.y, 0.5);
  vec2 ramp = fract((floor(cell) + 0.5) / 16.0);
  vec3 hue = vec3(0.25 + 0.7 * ramp.x, 0.95 - 0.7 * ramp.y, 0.75 - 0.35 * ramp.x);
  return mix(hue * 0.75, mix(hue, vec3(1.0), 0.7), light * (1.0 - mark));
}

vec4 baseColor() {
#if defined(SHOW_CHECKER)
  return vec4(checker(), 1.0);
#elif defined(SHOW_CLAY)
  return vec4(0.76, 0.66, 0.58, 1.0);
#elif defined(SHOW_BACKFACES)
  return isFront() ? vec4(0.62, 0.7, 0.82, 1.0) : vec4(1.0, 0.15, 0.15, 1.0);
#else
  vec4 base = vDiffuse;
#ifdef MAP_DIFFUSE
  vec4 texel = texture2D(diffuseMap, placed(diffuseUv));
#ifdef PREMULTIPLIED
  texel.rgb /= max(texel.a, 0.004);
#endif
  base.rgb *= texel.rgb;
#ifdef DIFFUSE_ALPHA
  base.a *= texel.a;
#endif
#endif
#ifdef MAP_OPACITY
  base.a *= texture2D(opacityMap, placed(opacityUv)).OPACITY_CHANNEL;
#endif
  return base;
#endif
}

vec3 surroundings(vec3 direction, float roughness) {
  float around = atan(direction.x, direction.z + 1e-6) / (2.0 * PI), up = asin(clamp(direction.y, -1.0, 1.0)) / PI;
  float layer = (roughness * float(ROUGHNESS_LEVELS - 1) + 0.5) / float(ROUGHNESS_LEVELS);
  return textureLod(environment, vec3(around + 0.5, up + 0.5, layer), 0.0).rgb;
}

#ifdef PBR
// glTF's metallic-roughness model: GGX for the key light, and Karis's fit of its integral for the surroundings.
vec3 reflected(vec3 albedo, vec3 normal, vec3 eye, vec3 key) {
  float metallic = vSpecular.r, roughness = vSpecular.g, open = 1.0;
#ifdef MAP_METALLIC
  metallic *= texture2D(metallicMap, placed(metallicUv)).METALLIC_CHANNEL;
#endif
#ifdef MAP_ROUGHNESS
  roughness *= texture2D(roughnessMap, placed(roughnessUv)).ROUGHNESS_CHANNEL;
#endif
#ifdef MAP_OCCLUSION
  open = mix(1.0, texture2D(occlusionMap, placed(occlusionUv)).OCCLUSION_CHANNEL, occlusionStrength);
#endif
  roughness = clamp(roughness, 0.06, 1.0);
  vec3 headOn = mix(vec3(0.04), albedo, metallic), scattered = albedo * (1.0 - metallic), halfway = normalize(key + eye);
  float toKey = max(dot(normal, key), 0.0), toEye = max(dot(normal, eye), 1e-3), toHalf = max(dot(normal, halfway), 0.0);
  float spread = pow(roughness, 4.0), slope = toHalf * toHalf * (spread - 1.0) + 1.0;
  float seen = 0.5 / (toKey * sqrt(mix(toEye * toEye, 1.0, spread)) + toEye * sqrt(mix(toKey * toKey, 1.0, spread)));
  vec3 fresnel = mix(headOn, vec3(1.0), pow(max(1.0 - dot(eye, halfway), 0.0), 5.0));
  vec3 direct = keyPower * toKey * (scattered + fresnel * seen * spread / (slope * slope));

  vec4 fit = roughness * vec4(-1.0, -0.0275, -0.572, 0.022) + vec4(1.0, 0.0425, 1.04, -0.04);
  vec2 share = vec2(-1.04, 1.04) * (min(fit.x * fit.x, exp2(-9.28 * toEye)) * fit.x + fit.y) + fit.zw;
  // Light that bounces more than once, without which rough metal is too dark.
  vec3 mirrored = (headOn * share.x + share.y) * (1.0 + headOn * (1.0 / (share.x + share.y) - 1.0));
  vec3 towards = normalize(mix(reflect(-eye, normal), normal, roughness * roughness));
  // The tone mapping leaves room for more light than MTL's materials get.
  return 1.25 * (direct + open * (scattered * surroundings(normal, 1.0) + mirrored * surroundings(towards, roughness)));
}

// Khronos's neutral tone mapping: the grey of the sheen is taken out, and bright highlights roll off to white.
vec3 toned(vec3 color) {
  const float KNEE = 0.76;
  float least = min(min(color.r, color.g), min(color.b, 0.08));
  color -= least - 6.25 * least * least;
  float peak = max(max(color.r, color.g), max(color.b, KNEE));
  float shown = 1.0 - (1.0 - KNEE) * (1.0 - KNEE) / (peak + 1.0 - 2.0 * KNEE);
  return mix(vec3(shown), color * shown / peak, 1.0 / (0.15 * (peak - shown) + 1.0));
}
#else
// MTL's model: a Blinn-Phong highlight, with a reflection of the surroundings that is as sharp.
vec3 reflected(vec3 albedo, vec3 normal, vec3 eye, vec3 key) {
  vec3 ambient = albedo, specular = vSpecular.rgb;
  float shininess = vSpecular.a;
#ifdef MAP_AMBIENT
  ambient = toLinear(texture2D(ambientMap, placed(ambientUv)).rgb);
#endif
#ifdef MAP_SPECULAR
  specular *= texture2D(specularMap, placed(specularUv)).rgb;
#endif
#ifdef MAP_SHININESS
  shininess *= texture2D(shininessMap, placed(shininessUv)).r;
#endif
  float facing = max(dot(normal, key), 0.0);
  shininess = max(shininess, 1.0);
  // A broad highlight is dimmer, or the Ns 0 that many exporters write would wash the colour out.
  float strength = min((shininess + 2.0) / 50.0, 1.0);
  float gloss = pow(max(dot(normal, normalize(key + eye)), 0.0), shininess) * facing;
  vec3 mirrored = surroundings(reflect(-eye, normal), pow(2.0 / (shininess + 2.0), 0.25));
  // Any surface shines at a grazing angle, which sets a black model off from a dark background.
  float rim = 0.18 * pow(1.0 - min(abs(dot(normal, eye)), 1.0), 4.0);
  vec3 around = surroundings(normal, 1.0) * mix(albedo, ambient * vAmbient.rgb, 0.5);
  return albedo * keyPower * facing + around + toLinear(specular) * strength * (gloss + 0.06 * mirrored) + rim * mirrored;
}

vec3 toned(vec3 color) {
  return color;
}
#endif

vec3 lit(vec3 base, vec3 normal) {
  vec3 albedo = toLinear(base), emissive = vEmissive.rgb;
#ifdef MAP_EMISSIVE
  emissive *= texture2D(emissiveMap, placed(emissiveUv)).rgb;
#endif
  vec3 key = normalize(keyLight.w > 0.5 ? mat3(viewMatrix) * keyLight.xyz : keyLight.xyz);
  if (hasSunColors) {
    float sun = dot(normal, key);
    return base * mix(vec3(1.0), mix(sunColors[0], sun > 0.0 ? sunColors[1] : sunColors[2], abs(sun)), vAmbient.a);
  }
  vec3 eye = isOrthographic ? vec3(0.0, 0.0, 1.0) : normalize(-vView);
  vec3 light = toned(reflected(albedo, normal, eye, key) * exposure + toLinear(emissive));
  return pow(mix(albedo + toLinear(emissive), light, vAmbient.a), vec3(1.0 / 2.2));
}

void main() {
#if defined(HEIGHT)
  vec4 color = vec4(0.0, 0.0, 0.0, (1.0 - gl_FragCoord.z) * (1.0 - gl_FragCoord.z));
#elif defined(INK)
  vec4 color = inkColor;
#elif defined(SHOW_NORMALS)
  vec4 color = vec4(surfaceNormal() * mat3(viewMatrix) * 0.5 + 0.5, 1.0);
#else
  vec4 color = baseColor();
#ifndef UNLIT
  color.rgb = lit(color.rgb, surfaceNormal());
#endif
#ifdef ALPHA_TEST
  if (color.a < alphaRange.x || color.a >= alphaRange.y) discard;
#endif
#ifndef BLEND
  color.a = 1.0;
#endif
#ifdef SECTION
  // The inside of a cut model, in one colour, reads as the face of the cut.
  if (!isFront()) color.rgb = mix(color.rgb, vec3(0.85, 0.36, 0.3), 0.75);
#endif
#endif
#ifdef SECTION
  if (vBeyond > 0.0) discard;
#endif
  color.rgb = min(mix(color.rgb, selectionColor, 0.45 * vEmissive.a), 1.0) * color.a;
#ifdef ADDITIVE
  // Pure addition would not show on white.
  color.a = max(color.r, max(color.g, color.b));
#endif
  gl_FragColor = color;
}
