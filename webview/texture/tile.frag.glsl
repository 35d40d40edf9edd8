#version 300 es
precision highp float;
precision highp int;

// The values of `style`.
const int PICTURE = 0, DIFFERENCE = 1, HEAT = 2, MARKS = 3;

uniform highp sampler2D tile;
uniform int style;
uniform ivec2 lastTexel;
// The tile's top left corner in window coordinates, and the texels in a step right and up.
uniform vec2 origin;
uniform vec2 texelsPerPixel;
uniform float maxValue;
// A single-channel block format, which the GPU gives as red.
uniform bool isRedOnly;
// Negative for all of them.
uniform int channel;
uniform bool showsAlpha;
uniform float gain;
uniform float inverseGamma;
// The side of a square, and the two greys.
uniform vec3 checker;
uniform vec3 heatRamp[6];

out vec4 colour;

vec4 fetch(vec2 at) {
  return texelFetch(tile, clamp(ivec2(at), ivec2(0), lastTexel), 0);
}

// Crisp when enlarged. When reduced, a pixel covers up to 2 x 2 texels, which are blended.
vec4 valueAt(vec2 at) {
  if (texelsPerPixel.x <= 1.0) return fetch(at);
  vec2 start = at - 0.5;
  vec2 share = fract(start);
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

vec3 heat(float error) {
  float place = min(error, 1.0) * 5.0;
  int stop = min(int(place), 4);
  return mix(heatRamp[stop], heatRamp[stop + 1], place - float(stop));
}

void main() {
  vec2 at = (gl_FragCoord.xy - origin) * texelsPerPixel;
  if (style == MARKS) {
    colour = mark(at);
    return;
  }
  vec4 value = valueAt(at) / maxValue;
  value = mix(max(value, 0.0), vec4(0), isnan(value));
  if (isRedOnly) value.rgb = value.rrr;
  if (channel >= 0) value = vec4(vec3(value[channel]), style == PICTURE ? 1.0 : 0.0);

  if (style == PICTURE) {
    vec3 shown = min(value.rgb * gain, 1.0);
    if (inverseGamma != 1.0) shown = pow(shown, vec3(inverseGamma));
    ivec2 square = ivec2(gl_FragCoord.xy / checker.x);
    vec3 behind = vec3(((square.x + square.y) & 1) == 0 ? checker.y : checker.z);
    colour = vec4(showsAlpha ? mix(behind, shown, min(value.a, 1.0)) : shown, 1);
    return;
  }
  // A difference in alpha shows in all three colours.
  vec3 error = max(value.rgb, showsAlpha ? value.a : 0.0) * gain;
  colour = vec4(style == HEAT ? heat(max(error.r, max(error.g, error.b))) : error, 1);
}
