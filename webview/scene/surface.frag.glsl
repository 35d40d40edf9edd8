// Colours arrive as sRGB. Light is added up in linear space, and the result is premultiplied by its alpha.

// Towards the key light: in world space when w is 1, else in view space.
uniform vec4 keyLight;
// How much of what lies behind it an additive surface covers. Pure addition would not show on white.
uniform float glowCover;
// Below 1 on a light background, so that a white surface still stands out.
uniform float exposure;
uniform vec3 selectionColor;
uniform vec4 inkColor;
// Fragments whose alpha is outside this range belong to another pass.
uniform vec2 alphaRange;

uniform sampler2D diffuseMap, ambientMap, specularMap, shininessMap, emissiveMap, opacityMap, bumpMap, normalMap;
uniform vec4 diffuseUv, ambientUv, specularUv, shininessUv, emissiveUv, opacityUv, bumpUv, normalUv;
uniform float bumpStrength, normalStrength;

varying vec3 vView;
varying vec3 vNormal;
varying vec2 vUv;
varying vec4 vDiffuse; // a: opacity
varying vec4 vSpecular; // a: shininess
varying vec4 vEmissive; // a: 1 when selected
varying vec4 vAmbient; // a: 1 when lit

// At strength 1, white stands this share of the texture's width above black.
const float BUMP_HEIGHT = 0.02;

vec2 placed(vec4 transform) {
  return vUv * transform.xy + transform.zw;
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
  normal = tilted(normal, placed(normalUv), vec3(lean * normalStrength, sqrt(max(1.0 - dot(lean, lean), 0.01))));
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

vec3 lit(vec3 base, vec3 normal) {
  vec3 albedo = toLinear(base), ambient = albedo, specular = vSpecular.rgb, emissive = vEmissive.rgb;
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
#ifdef MAP_EMISSIVE
  emissive *= texture2D(emissiveMap, placed(emissiveUv)).rgb;
#endif
  vec3 key = normalize(keyLight.w > 0.5 ? mat3(viewMatrix) * keyLight.xyz : keyLight.xyz);
  vec3 eye = isOrthographic ? vec3(0.0, 0.0, 1.0) : normalize(-vView);
  float facing = max(dot(normal, key), 0.0);
  float direct = KEY_POWER * facing + FILL_POWER * max(dot(normal, FILL_DIRECTION), 0.0);
  float sky = AMBIENT_POWER * (1.0 + 0.4 * normal.y);
  shininess = max(shininess, 1.0);
  // A broad highlight is dimmer, or the Ns 0 that many exporters write would wash the colour out.
  float gloss = pow(max(dot(normal, normalize(key + eye)), 0.0), shininess) * min((shininess + 2.0) / 50.0, 1.0);
  vec3 light = albedo * direct + ambient * vAmbient.rgb * sky + toLinear(specular) * gloss * facing;
  return pow(mix(albedo, light * exposure, vAmbient.a) + toLinear(emissive), vec3(1.0 / 2.2));
}

void main() {
#if defined(INK)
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
#endif
  color.rgb = min(mix(color.rgb, selectionColor, 0.45 * vEmissive.a), 1.0) * color.a;
#ifdef ADDITIVE
  color.a = glowCover * max(color.r, max(color.g, color.b));
#endif
  gl_FragColor = color;
}
