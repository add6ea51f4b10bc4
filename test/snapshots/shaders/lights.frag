#version 450
// Structs and arrays in std140, a constant table, and overloads.
struct Light { vec3 direction; float power; bool isOn; };
layout(binding = 0) uniform Scene { Light lights[2]; float weights[3]; mat2 spin; int preset; };
layout(location = 0) in vec3 normal;
layout(location = 0) out vec3 color;

const vec3 TINTS[3] = vec3[](vec3(1, 0.5, 0), vec3(0, 1, 0), vec3(0.25));

float lit(vec3 direction) { return max(dot(normalize(normal), direction), 0.0); }
float lit(Light light) { return light.isOn ? light.power * lit(light.direction) : 0.0; }

void main() {
  float sum = 0.0;
  for (int i = 0; i < lights.length(); i++) sum += weights[i] * lit(lights[i]);
  color = TINTS[preset] * sum;
  color.zx = inverse(spin) * color.xz;
}
