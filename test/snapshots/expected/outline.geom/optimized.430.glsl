#version 430

layout(triangles, invocations = 1) in;
layout(line_strip, max_vertices = 4) out;

layout(location = 0) in float heights[];
layout(location = 0) out float height;

void main() {
  height = heights[0];
  gl_Position = gl_in[0].gl_Position;
  EmitVertex();
  height = heights[1];
  gl_Position = gl_in[1].gl_Position;
  EmitVertex();
  height = heights[2];
  gl_Position = gl_in[2].gl_Position;
  EmitVertex();
  height = heights[0];
  gl_Position = gl_in[0].gl_Position;
  EmitVertex();
  EndPrimitive();
}
