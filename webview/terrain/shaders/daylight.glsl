// See Daylight.
uniform vec3 toSun;
uniform vec3 ambient;
uniform vec3 lit;
uniform vec3 shaded;

// `sun` and `sky` are how much of each arrives.
vec3 daylight(vec3 normal, float sun, float sky) {
  float facing = dot(normal, toSun);
  return mix(ambient, shaded, max(-facing, 0.0)) * sky + (lit - ambient) * sun * max(facing, 0.0);
}
