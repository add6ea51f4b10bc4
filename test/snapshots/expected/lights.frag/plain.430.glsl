#version 430

struct Light {
  vec3 direction;
  float power;
  uint isOn;
};

struct Light_1 {
  vec3 direction;
  float power;
  bool isOn;
};

const vec3 TINTS[3] = vec3[3](
  vec3(1.0, 0.5, 0.0),
  vec3(0.0, 1.0, 0.0),
  vec3(0.25)
);

layout(std140, binding = 0) uniform Scene {
  Light lights[2];
  float weights[3];
  mat2 spin;
  int preset;
} scene;

layout(location = 0) in vec3 normal;
layout(location = 0) out vec3 color;

float lit(vec3 direction) {
  return max(dot(normalize(normal), direction), 0.0);
}

float lit_1(Light_1 light) {
  return light.isOn ? light.power * lit(light.direction) : 0.0;
}

void main() {
  float sum = 0.0;
  for (int i = 0; i < 2; i++) {
    sum += scene.weights[i] * lit_1(Light_1(scene.lights[i].direction, scene.lights[i].power, scene.lights[i].isOn != 0u));
  }
  color = TINTS[scene.preset] * sum;
  color.zx = inverse(scene.spin) * color.xz;
}
