#version 300 es
// The tone is applied as in src/viewers/texture/tone.ts.
precision highp float;
precision highp int;

// The values of `toneMap`.
const int REINHARD = 1, ACES = 2;

uniform highp sampler2D tile;
// The tile is a mask of bad samples.
uniform bool isMarks;
uniform ivec2 lastTexel;
// The tile's top left corner in window coordinates, and the texels in a step right and up.
uniform vec2 origin;
uniform vec2 texelsPerPixel;
uniform bool isCrisp;
uniform float maxValue;
// A single-channel block format, which the GPU gives as red.
uniform bool isRedOnly;
uniform bool rebuildsZ;
uniform bool isPremultiplied;
// The side of a square, and the two greys.
uniform vec3 checker;

// Negative for all of them.
uniform int channel;
uniform bool ignoresAlpha;
uniform bool isError;
// The lowest value, and the distance to the highest.
uniform vec2 range;
uniform int toneMap;
// 0 for the sRGB curve.
uniform float inverseGamma;
uniform bool hasRamp;
uniform vec3 ramp[7];

out vec4 colour;

// NaN and infinity would spread to their neighbours in a blend.
vec4 fetch(vec2 at) {
  vec4 value = texelFetch(tile, clamp(ivec2(at), ivec2(0), lastTexel), 0);
  return clamp(mix(value, vec4(0), isnan(value)), -1e30, 1e30);
}

// When reduced, a pixel blends the 2 x 2 texels that it covers. When enlarged, only a pixel on a texel's edge does.
vec4 valueAt(vec2 at) {
  if (isCrisp) return fetch(at);
  vec2 start = at - 0.5;
  vec2 share = clamp((fract(start) - 0.5) / min(abs(texelsPerPixel), 1.0) + 0.5, 0.0, 1.0);
  return mix(
    mix(fetch(start), fetch(start + vec2(1, 0)), share.x),
    mix(fetch(start + vec2(0, 1)), fetch(start + 1.0), share.x),
    share.y
  );
}

// An enlarged pixel gets a frame, so that its own colour still shows.
vec4 mark(vec2 at) {
  vec2 toEdge = (0.5 - abs(fract(at) - 0.5)) / abs(texelsPerPixel);
  bool isMarked = valueAt(at).r > 0.0 && min(toEdge.x, toEdge.y) < checker.x * 0.4;
  return isMarked ? vec4(1, 0, 1, 1) : vec4(0);
}

vec3 alongRamp(vec3 value) {
  float level = isError ? max(value.r, max(value.g, value.b)) : dot(value, vec3(0.2126, 0.7152, 0.0722));
  float place = 6.0 * clamp((level - range.x) / range.y, 0.0, 1.0);
  int stop = min(int(place), 5);
  return mix(ramp[stop], ramp[stop + 1], place - float(stop));
}

vec3 throughCurve(vec3 value) {
  vec3 light = clamp((value - range.x) / range.y, 0.0, 1e4);
  if (toneMap == REINHARD) light /= 1.0 + light;
  if (toneMap == ACES) light = light * (2.51 * light + 0.03) / (light * (2.43 * light + 0.59) + 0.14);
  light = min(light, 1.0);
  if (inverseGamma == 1.0) return light;
  if (inverseGamma > 0.0) return pow(light, vec3(inverseGamma));
  return mix(1.055 * pow(light, vec3(1.0 / 2.4)) - 0.055, 12.92 * light, lessThanEqual(light, vec3(0.0031308)));
}

void main() {
  vec2 at = (gl_FragCoord.xy - origin) * texelsPerPixel;
  if (isMarks) {
    colour = mark(at);
    return;
  }
  vec4 value = valueAt(at) / maxValue;
  if (isRedOnly) value.rgb = value.rrr;
  if (rebuildsZ) value.b = 0.5 + 0.5 * sqrt(max(0.0, 1.0 - 4.0 * dot(value.rg - 0.5, value.rg - 0.5)));
  if (channel >= 0) value.rgb = vec3(value[channel]);
  bool hasAlpha = channel < 0 && !ignoresAlpha;
  if (isError && hasAlpha) value.rgb = max(value.rgb, value.a);
  float alpha = hasAlpha && !isError ? clamp(value.a, 0.0, 1.0) : 1.0;

  vec3 shown = hasRamp ? alongRamp(value.rgb) : throughCurve(value.rgb);
  ivec2 square = ivec2(gl_FragCoord.xy / checker.x);
  float behind = ((square.x + square.y) & 1) == 0 ? checker.y : checker.z;
  colour = vec4(shown * (isPremultiplied ? 1.0 : alpha) + behind * (1.0 - alpha), 1);
}
