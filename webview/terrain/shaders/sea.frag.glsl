// See bakeLight for its channels.
uniform sampler2D light;
uniform sampler2D seaDepth;

void main() {
  vec2 tile = vWorld.xy / TILE_SIZE;
  vec4 baked = textureLod(light, vertexUv(tile), 0.0);
  vec4 swell = texture(noise, tile / vec2(31.0, 19.0)) - 0.5;
  vec4 ripple = texture(noise, tile / vec2(7.0, 3.7) + 0.15 * swell.xy) - 0.5;
  float inRiver = smoothstep(0.1, 0.5, riverAt(tile));
  float depth = max(smoothstep(0.35, 1.0, baked.a + 0.12 * swell.z), 0.5 * inRiver);
  float sun = objectShade();

  vec3 color = mix(SHALLOW_SEA, DEEP_SEA, depth) * (0.8 + 0.2 * sun) * (1.0 + 0.1 * swell.w);
  color += waterShine(0.9 * ripple.xy + 0.4 * swell.xy, sun);
  float alpha = mix(0.6, 0.96, depth);

  // At a cut the shore is where the sea's mask falls to a half, and on a beach where the depth runs out.
  float offshore = min(baked.b, 2.2 * textureLod(seaDepth, vertexUv(tile), 0.0).r - 0.6);
  float foam = fadeOut(0.6, 0.78, offshore + 0.55 * ripple.z + 0.2 * swell.w) * fadeOut(0.9, 1.0, offshore);
  foam *= 1.0 - inRiver;
  color = mix(color, vec3(0.93, 0.97, 0.97) * (0.8 + 0.2 * sun), 0.75 * foam);
  alpha = mix(alpha, 0.85, foam);

  vec3 marked = withMarks(color, tile);
  bool isSide = vWorld.z < SEA_LEVEL - 0.01;
  color = isSide ? mix(DEEP_SEA * 0.6, mix(SHALLOW_SEA, DEEP_SEA, 0.7), vWorld.z / SEA_LEVEL) : marked;
  gl_FragColor = vec4(color, (isSide ? 0.92 : alpha) * smoothstep(0.02, 0.2, baked.b));
}
