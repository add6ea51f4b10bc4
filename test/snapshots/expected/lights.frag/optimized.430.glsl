#version 430

struct Light {
  vec3 direction;
  float power;
  uint isOn;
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

void main() {
  vec3 temp = TINTS[scene.preset] * (0.0 + scene.weights[0] * (scene.lights[0].isOn != 0u ? scene.lights[0].power * max(dot(normalize(normal), scene.lights[0].direction), 0.0) : 0.0) + scene.weights[1] * (scene.lights[1].isOn != 0u ? scene.lights[1].power * max(dot(normalize(normal), scene.lights[1].direction), 0.0) : 0.0));
  color = temp;
  color.zx = inverse(scene.spin) * temp.xz;
}
