#version 460
#extension GL_EXT_shader_tile_image : require
#extension GL_NV_fragment_shader_barycentric : require
#extension GL_NV_shading_rate_image : require
#extension GL_NV_shader_texture_footprint : require
#extension GL_KHR_blend_equation_advanced : require
#extension GL_ARB_sparse_texture2 : require
#extension GL_EXT_texture_offset_non_const : require
layout(non_coherent_color_attachment_readEXT) in; //: ExecutionMode main NonCoherentColorAttachmentReadEXT
layout(blend_support_multiply) out;
layout(location = 1) tileImageEXT highp attachmentEXT below; //: Decorate below Location 1
layout(binding = 0) uniform sampler2D picture;
layout(location = 0) pervertexNV in vec2 corners[]; //: Decorate corners PerVertexKHR
layout(location = 0) out vec4 color;

void main() {
  color = colorAttachmentReadEXT(below); //: Store color (ColorAttachmentReadEXT below)
  color.x = depthAttachmentReadEXT(2); //: Store color[0] (DepthAttachmentReadEXT 2)
  vec2 at = corners[2] * gl_BaryCoordNV.z; //: Decorate gl_BaryCoordNV BuiltIn BaryCoordKHR
  ivec2 size = gl_FragmentSizeNV; //: Decorate gl_FragmentSizeNV BuiltIn FragSizeEXT
  gl_TextureFootprint2DNV footprint;
  if (textureFootprintLodNV(picture, at, 2.0, 5, true, footprint)) color.y = footprint.lod;
  //: ImageSampleFootprintNV picture at 5 true Lod 2
  vec4 texel;
  if (sparseTexelsResidentARB(sparseTextureLodARB(picture, at, 1.0, texel))) color += texel;
  //: ImageSparseSampleExplicitLod picture at Lod 1
}
