#version 430

layout(triangles, invocations = 1) in;
layout(line_strip, max_vertices = 4) out;

layout(location = 0) in float heights[];
layout(location = 0) out float height;

void main() {
  for (int i = 0; i < 4; i++) {
    height = heights[i - 3 * (i / 3)];
    gl_Position = gl_in[i - 3 * (i / 3)].gl_Position;
    EmitVertex();
  }
  EndPrimitive();
}
