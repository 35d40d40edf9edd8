// What the ground and the sea share. Colours stay in sRGB throughout, as in the exported top view.
uniform vec2 tiles;
uniform sampler2D noise;
uniform sampler2D river;
uniform vec2 riverSize;
uniform sampler2D tints;
uniform sampler2D objectShadows;
uniform mat4 toShadow;
uniform bool hasTints;
uniform bool hasObjectShadows;
uniform bool showsGrid;
// Each is the south-west and the north-east corner, in tiles.
uniform vec4 cursor;
uniform bool isCursorRound;
uniform vec4 highlight;
uniform vec3 highlightColor;

varying vec3 vWorld;

// GLSL leaves smoothstep undefined for a first edge above its second.
#define fadeOut(from, to, value) (1.0 - smoothstep(from, to, value))

vec2 vertexUv(vec2 tile) {
  return (tile + 0.5) / (tiles + 1.0);
}

float riverAt(vec2 tile) {
  return textureLod(river, (tile / tiles * (riverSize - 1.0) + 0.5) / riverSize, 0.0).r;
}

vec3 towardsEye() {
  return isOrthographic ? vec3(0.0, 0.0, 1.0) * mat3(viewMatrix) : normalize(cameraPosition - vWorld);
}

float objectShade() {
  if (!hasObjectShadows) return 1.0;
  return 1.0 - 0.85 * textureLod(objectShadows, (toShadow * vec4(vWorld, 1.0)).xy * 0.5 + 0.5, 0.0).a;
}

// The sky's sheen and the sun's glints on a surface that two layers of noise ripple.
vec3 waterShine(vec2 ripple, float sun) {
  vec3 normal = normalize(vec3(ripple, 1.0));
  vec3 eye = towardsEye();
  float grazing = 1.0 - max(dot(normal, eye), 0.0);
  float glint = pow(max(dot(normal, normalize(toSun + eye)), 0.0), 90.0);
  return vec3(0.5, 0.62, 0.7) * grazing * grazing * grazing * 0.5 + sun * (0.3 * glint + 0.16 * dot(ripple, toSun.xy));
}

// In pixels, and negative inside.
float distanceToRect(vec4 rect, vec2 tile, vec2 pixel) {
  vec2 outside = max(rect.xy - tile, tile - rect.zw) / pixel;
  return max(outside.x, outside.y);
}

// The same, for the tiles whose centres lie in the circle within the rectangle, as in brushes/area.ts.
float distanceToRound(vec4 rect, vec2 tile, vec2 pixel) {
  vec2 cell = floor(tile) + 0.5 - (rect.xy + rect.zw) / 2.0;
  vec2 side = sign(fract(tile) - 0.5);
  vec3 reaches = vec3(length(cell + vec2(side.x, 0.0)), length(cell + vec2(0.0, side.y)), length(cell));
  vec3 inside = step(reaches, vec3(rect.z - rect.x) / 2.0);
  vec2 toEdge = mix(vec2(1e4), (0.5 - abs(fract(tile) - 0.5)) / pixel, notEqual(inside.xy, inside.zz));
  return min(toEdge.x, toEdge.y) * (1.0 - 2.0 * inside.z);
}

vec3 outlined(vec3 color, float distance, vec3 ink) {
  color = mix(color, ink, 0.22 * step(distance, 0.0));
  color *= 1.0 - 0.6 * fadeOut(2.0, 3.2, abs(distance));
  return mix(color, ink, fadeOut(0.7, 1.7, abs(distance)));
}

vec3 withMarks(vec3 color, vec2 tile) {
  vec2 pixel = max(fwidth(tile), 1e-5);
  if (hasTints) {
    vec4 tint = textureLod(tints, tile / tiles, 0.0);
    vec2 inset = (0.5 - abs(fract(tile) - 0.5)) / pixel;
    float rim = fadeOut(0.5, 1.5, min(inset.x, inset.y)) * fadeOut(0.08, 0.25, pixel.x + pixel.y);
    color = mix(color, tint.rgb, min(1.0, tint.a * (1.0 + 0.6 * rim)));
  }
  if (showsGrid) {
    vec2 fine = fadeOut(0.2, 1.0, (0.5 - abs(fract(tile) - 0.5)) / pixel) * fadeOut(0.12, 0.4, pixel);
    vec2 coarse = fadeOut(0.4, 1.3, (0.5 - abs(fract(tile / 8.0) - 0.5)) * 8.0 / pixel);
    float line = max(0.35 * max(fine.x, fine.y), 0.55 * max(coarse.x, coarse.y));
    color = mix(color, vec3(step(color.g, 0.22) * 0.8), line);
  }
  color = outlined(color, distanceToRect(highlight, tile, pixel), highlightColor);
  float toCursor = isCursorRound ? distanceToRound(cursor, tile, pixel) : distanceToRect(cursor, tile, pixel);
  return outlined(color, toCursor, vec3(1.0));
}
