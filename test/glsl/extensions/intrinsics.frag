#version 460
#extension GL_EXT_spirv_intrinsics : require

spirv_execution_mode(extensions = ["SPV_EXT_shader_stencil_export"], capabilities = [5013], 5027);
//: ExecutionMode main StencilRefReplacingEXT
//: Capability StencilExportEXT
spirv_decorate(11, 5014) out int stencil; //: Decorate stencil BuiltIn FragStencilRefEXT
spirv_decorate_string(extensions = ["SPV_GOOGLE_hlsl_functionality1"], 5635, "COLOR")
layout(location = 0) out vec4 color; //: DecorateString color UserSemantic "COLOR"
layout(location = 0) in vec4 given;
spirv_storage_class(6) float kept; //: Variable Private

spirv_instruction(set = "GLSL.std.450", id = 80) float larger(float x, float y);
spirv_instruction(set = "GLSL.std.450", id = 35) float split(float x, spirv_by_reference float whole);
spirv_instruction(id = 81) float lane(vec4 v, spirv_literal int index);
spirv_instruction(extensions = ["SPV_KHR_shader_clock"], capabilities = [5055], id = 5056)
uvec2 clock(uint scope);

#define Query spirv_type(extensions = ["SPV_KHR_ray_query"], capabilities = [4472], id = 4472)
spirv_instruction(id = 4477) bool proceed(spirv_by_reference Query query);

void main() {
  color.x = larger(given.x, 0.5); //: Store color[0] (ExtInst "GLSL.std.450" NMax given[0] 0.5)
  color.y = split(given.y, kept); //: Store color[1] (ExtInst "GLSL.std.450" Modf given[1] kept)
  color.z = lane(given, 3); //: Store color[2] (CompositeExtract given 3)
  stencil = int(clock(3u).x); //: ReadClockKHR 3
  Query query; //: TypeRayQueryKHR
  color.w = float(proceed(query)); //: RayQueryProceedKHR query
}
