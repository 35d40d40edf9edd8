uniform sampler2D colors;
uniform sampler2D patterns;
uniform sampler2D detail;
uniform sampler2D liquids;
uniform bool isCave;

uniform highp sampler2DArray tileTextures;
uniform vec3 tileMeans[MAX_TEXTURES];
uniform sampler2D shortlists;
uniform sampler2D shortlistShares;

// A data view looks its value up in `palette`. `heatmapRange` is the value at the palette's two ends.
uniform int heatmap;
uniform sampler2D palette;
uniform vec2 heatmapRange;
uniform float contourStep;
uniform sampler2D plane;
uniform vec4 planePlacement;

varying vec4 vFacing;
varying vec4 vTraits;

// How this tile's strongest textures differ from their mean colours, which `colors` already holds.
vec3 textureGrain(vec2 tile, vec2 uv) {
  vec2 cell = floor(tile);
  ivec4 layers = ivec4(texelFetch(shortlists, ivec2(cell), 0) * 255.0 + 0.5);
  vec4 shares = textureLod(shortlistShares, (cell + 0.25 + 0.5 * (tile - cell)) / tiles, 0.0);
  vec2 dx = dFdx(uv), dy = dFdy(uv);
  vec3 grain = vec3(0.0);
  for (int slot = 0; slot < 4; slot++) {
    if (shares[slot] > 0.0) {
      grain += shares[slot] * (textureGrad(tileTextures, vec3(uv, layers[slot]), dx, dy).rgb - tileMeans[layers[slot]]);
    }
  }
  return grain;
}

// A look-up inside a branch cannot find its own derivatives, so it is given its coordinate and those as three columns.
vec4 sampleAt(sampler2D map, mat3x2 uv) {
  return textureGrad(map, uv[0], uv[1], uv[2]);
}

// Projected from the two sides, so that it does not stretch down a face. Alpha is how far it sticks out.
vec4 rockFace(vec3 normal, mat3 world) {
  float alongY = smoothstep(0.4, 0.6, normal.x * normal.x / max(dot(normal.xy, normal.xy), 1e-4));
  vec2 scale = isCave ? vec2(0.035, 0.03) : vec2(0.06, 0.075);
  float fromSouth = sampleAt(detail, mat3x2(scale.x, 0, 0, 0, 0, scale.y) * world).b;
  float blocks = mix(fromSouth, sampleAt(detail, mat3x2(0, 0, scale.x, 0, 0, scale.y) * world).b, alongY);
  vec4 strata = sampleAt(noise, 0.4 * mat3x2(scale.x, 0, 0.7 * scale.x, 0, 0, 2.2 * scale.y) * world);
  vec3 stone = ROCK * mix(vec3(0.94, 0.98, 1.04), vec3(1.08, 1.01, 0.9), strata.g);
  return vec4(stone * (1.6 * blocks + 0.6 * strata.r - 0.08), blocks);
}

vec3 heatmapColor(vec2 tile) {
  float value = heatmap == HEATMAP_HEIGHT ? vWorld.z : 255.0 * texture(plane, tile * planePlacement.xy + planePlacement.zw).r;
  // Each side of a cut shows its own tier, also where a vertex of the other is nearer.
  if (heatmap == HEATMAP_FLAGS && abs(value - vTraits.z) > 15.5) value = vTraits.z;
  float along = (value - heatmapRange.x) / (heatmapRange.y - heatmapRange.x);
  vec3 color = textureLod(palette, vec2((along * 255.0 + 0.5) / 256.0, 0.5), 0.0).rgb;
  if (heatmap != HEATMAP_HEIGHT) return color;
  // Offset a little, or ground that lies flat on a contour would be all line.
  float level = vWorld.z / contourStep + 0.02;
  float slope = fwidth(level);
  float line = fadeOut(0.3, 1.2, (0.5 - abs(fract(level) - 0.5)) / max(slope, 1e-5)) * fadeOut(0.2, 0.5, slope);
  return color * (1.0 - 0.3 * line);
}

vec3 layerColor(vec2 tile, vec4 near, vec4 far) {
  // Noise pushes the look-up about, which hides the grid in the edges between layers.
  vec2 warped = clamp(tile + near.xy * 0.7, vec2(0.001), tiles - 0.001);
  vec4 shares = textureLod(patterns, vertexUv(warped), 0.0);
  vec3 color = textureLod(colors, vertexUv(warped), 0.0).rgb;
  color *= 1.0 + dot(shares, texture(detail, tile / 6.0) - 0.5);
#ifdef HAS_TEXTURES
  color += textureGrain(warped, tile * vec2(1.0, -1.0) / TILES_PER_TEXTURE);
#endif
  color *= 1.0 + 0.18 * far.z + 0.08 * near.z + vec3(0.18, 0.03, -0.1) * far.w;
  return isCave ? pow(max(color, 0.0), vec3(CAVE_GAMMA)) : color;
}

vec3 naturalColor(vec2 tile, vec3 normal, bool isFace, bool isSkirt) {
  mat3 world = mat3(vWorld, dFdx(vWorld), dFdy(vWorld));
  vec4 near = texture(noise, tile / 14.0) - 0.5;
  vec4 far = texture(noise, tile / 83.0) - 0.5;
  vec3 color = layerColor(tile, near, far);
  float sun = vTraits.x * objectShade();
  float rocky = fadeOut(0.46, 0.66, normal.z + 0.25 * near.w);
  float relief = 0.0;
  if (isFace || normal.z < 0.85) {
    vec4 rock = rockFace(normal, world);
    if (isFace) {
      // The turf hangs over the top of a face, and shades what is just below it.
      float belowTurf = vTraits.w - (vTraits.z < 1.0 ? -1.0 : 0.7 * rock.a * (0.6 + near.w));
      rocky = smoothstep(-0.03, 0.03, belowTurf);
      rock.rgb *= mix(0.62, 1.0, smoothstep(0.0, 0.45, belowTurf));
      if (isSkirt) rock.rgb *= vec3(0.72, 0.66, 0.6);
      normal = normalize(normal + vec3(0.0, 0.0, 0.3 + 0.6 * (1.0 - rocky)));
    }
    color = mix(color, rock.rgb * (isCave ? vec3(0.8, 0.82, 0.94) : vec3(1.0)), rocky);
    relief = rocky * (rock.a - 0.4);
  }
  float solid = isCave ? smoothstep(21.0, 32.0, vTraits.z) : 0.0;
  color = mix(color, SOLID_CAVE_ROCK * (1.1 + 0.5 * near.z + 0.4 * far.z + relief), solid);

  vec3 glow = vec3(0.0);
  float depth = riverAt(tile);
  if (depth > 0.0) {
    vec4 liquid = textureLod(liquids, vertexUv(tile), 0.0);
    vec4 ripple = sampleAt(noise, mat3x2(1.0 / 9.0, 0, 0, 1.0 / 5.0, 0, 0) / TILE_SIZE * world) - 0.5;
    float edge = depth * (1.0 + 0.9 * near.z);
    float wet = smoothstep(0.22, 0.36, edge) * mix(0.6, 0.95, smoothstep(0.3, 0.9, depth));
    float heat = smoothstep(-0.22, 0.2, near.w + 0.7 * ripple.z + 0.5 * (depth - 0.85));
    vec3 lava = mix(vec3(0.2, 0.05, 0.03), liquid.rgb, heat) + vec3(0.2, 0.5, 0.12) * heat * max(ripple.w + 0.2, 0.0);
    color *= 1.0 - 0.22 * smoothstep(0.03, 0.22, edge);
    color = mix(color, liquid.rgb * (1.35 - 0.42 * depth + 0.2 * ripple.w) * (1.0 - liquid.a), wet);
    glow = wet * mix(waterShine(1.3 * ripple.xy, sun), lava, liquid.a);
    normal = normalize(mix(normal, vec3(0.0, 0.0, 1.0), isFace ? 0.0 : wet));
  }
  return color * daylight(normal, sun, vTraits.y * (0.9 + 0.1 * normal.z)) + glow;
}

void main() {
  vec2 tile = vWorld.xy / TILE_SIZE;
  bool isFace = abs(vFacing.w) > 0.5;
  bool isSkirt = vFacing.w < -0.5;
  vec3 normal = normalize(vFacing.xyz) * (isFace && !gl_FrontFacing ? -1.0 : 1.0);
#ifdef HAS_HEATMAP
  vec3 color = heatmapColor(tile);
  color = (isSkirt ? vec3(0.3) : color) * (0.62 + 0.56 * max(dot(normal, toSun), 0.0) - (isFace ? 0.15 : 0.0));
#else
  vec3 color = naturalColor(tile, normal, isFace, isSkirt);
#endif
  vec3 marked = withMarks(color, tile);
  gl_FragColor = vec4(isSkirt ? color : marked, 1.0);
}
