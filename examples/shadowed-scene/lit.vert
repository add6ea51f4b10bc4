#version 300 es
in vec3 position;
in vec3 normal;
in vec2 uv;
uniform mat4 model;
uniform mat4 view;
uniform mat4 sunView;
out vec3 worldPosition;
out vec3 worldNormal;
out vec2 mapCoord;
out vec4 shadowCoord;

void main() {
  vec4 world = model * vec4(position, 1.0);
  worldPosition = world.xyz;
  worldNormal = transpose(inverse(mat3(model))) * normal;
  mapCoord = uv;
  shadowCoord = sunView * world;
  gl_Position = view * world;
}
