// Spheres that melt into a ring, drawn by marching along rays through a distance field.
#version 450

layout(binding = 0) uniform Frame {
  vec2 resolution;
  float time;
};

layout(location = 0) out vec4 color;

const vec3 SKY = vec3(0.03, 0.04, 0.09);

float smoothMin(float a, float b, float radius) {
  float h = max(radius - abs(a - b), 0.0) / radius;
  return min(a, b) - h * h * radius * 0.25;
}

float scene(vec3 p) {
  float d = length(vec2(length(p.xz) - 1.0, p.y)) - 0.16;
  for (int i = 0; i < 5; i++) {
    float angle = float(i) * 1.2566 + time * 0.4;
    vec3 center = vec3(cos(angle), 0.5 * sin(time + float(i) * 2.0), sin(angle));
    d = smoothMin(d, distance(p, center) - 0.3, 0.4);
  }
  return d;
}

vec3 normalAt(vec3 p) {
  vec2 e = vec2(0.002, 0.0);
  return normalize(vec3(scene(p + e.xyy), scene(p + e.yxy), scene(p + e.yyx)) - scene(p));
}

vec3 shade(vec3 p, vec3 ray) {
  vec3 n = normalAt(p);
  vec3 toLight = normalize(vec3(0.6, 0.8, -0.4));
  vec3 albedo = 0.5 + 0.45 * cos(vec3(0.0, 2.0, 4.0) + p.x + 1.5 * n.y + 3.5);
  float rim = pow(1.0 - max(dot(n, -ray), 0.0), 3.0);
  float highlight = pow(max(dot(reflect(ray, n), toLight), 0.0), 40.0);
  return albedo * (0.12 + max(dot(n, toLight), 0.0)) + 0.4 * rim + highlight;
}

void main() {
  vec2 uv = (2.0 * gl_FragCoord.xy - resolution) / resolution.y;
  vec3 eye = vec3(0.0, 1.9, -2.9);
  vec3 forward = normalize(-eye);
  vec3 up = cross(forward, vec3(1.0, 0.0, 0.0));
  vec3 ray = normalize(vec3(uv.x, 0.0, 0.0) - uv.y * up + 2.4 * forward);

  vec3 light = SKY / (1.0 + 0.4 * dot(uv, uv));
  float travelled = 0.0;
  for (int i = 0; i < 64 && travelled < 8.0; i++) {
    float d = scene(eye + ray * travelled);
    if (d < 0.002) {
      light = shade(eye + ray * travelled, ray);
      break;
    }
    travelled += d;
  }
  color = vec4(sqrt(light), 1.0);
}
