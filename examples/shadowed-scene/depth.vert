#version 300 es
in vec3 position;
uniform mat4 model;
uniform mat4 sunView;

void main() {
  gl_Position = sunView * model * vec4(position, 1.0);
}
