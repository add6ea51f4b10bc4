#version 460
#extension GL_NV_geometry_shader_passthrough : require
#extension GL_NV_viewport_array2 : require
layout(triangles) in; //: ExecutionMode main OutputVertices 3
layout(location = 0, passthrough) in vec4 shade[]; //: Decorate shade PassthroughNV
layout(viewport_relative) out int gl_Layer; //: Decorate gl_Layer ViewportRelativeNV

void main() {
  gl_Layer = 1;
  gl_ViewportMask[0] = 5; //: BuiltIn ViewportMaskNV
}
