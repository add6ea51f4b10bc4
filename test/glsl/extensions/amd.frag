#version 460
#extension GL_AMD_gpu_shader_half_float : require
#extension GL_AMD_gpu_shader_int16 : require
#extension GL_AMD_shader_trinary_minmax : require
#extension GL_AMD_shader_ballot : require
#extension GL_AMD_gcn_shader : require
#extension GL_AMD_shader_explicit_vertex_parameter : require
#extension GL_AMD_texture_gather_bias_lod : require
#extension GL_AMD_shader_image_load_store_lod : require
#extension GL_AMD_shader_fragment_mask : require
#extension GL_ARB_gpu_shader_int64 : require
layout(binding = 0) uniform sampler2D picture;
layout(binding = 1, rgba8) uniform image2D canvas;
layout(binding = 2) uniform sampler2DMS samples;
layout(location = 0) __explicitInterpAMD in vec4 corner; //: Decorate corner ExplicitInterpAMD
layout(location = 1) in f16vec2 small;
layout(location = 0) out vec4 color;

void main() {
  vec2 at = gl_BaryCoordSmoothAMD; //: BuiltIn BaryCoordSmoothAMD
  at *= at;
  int i = int(at.x);
  uint u = uint(at.y);
  f16vec2 h = small * 2.0hf; //: VectorTimesScalar small 0x1p+1
  int16_t s = float16BitsToInt16(h.x) + 3s; //: IAdd (Bitcast
  color.x = mid3(at.x, at.y, 1.0); //: FMid3AMD at[0] at[1] 1
  i = min3(i, 2, int(s)); //: SMin3AMD i 2 (SConvert s)
  u = max3(u, 2u, 3u); //: UMax3AMD u 2 3
  i = addInvocationsInclusiveScanNonUniformAMD(i); //: Store i (GroupIAddNonUniformAMD 3 InclusiveScan i)
  u = mbcntAMD(timeAMD()); //: MbcntAMD (ExtInst "SPV_AMD_gcn_shader" TimeAMD)
  color.y = cubeFaceIndexAMD(color.xyz); //: CubeFaceIndexAMD
  color += interpolateAtVertexAMD(corner, 2); //: InterpolateAtVertexAMD corner 2
  color += textureGatherLodAMD(picture, at, 1.5, 2); //: ImageGather picture at 2 Lod 1.5
  color += textureGather(picture, at, 1, 0.5); //: ImageGather picture at 1 Bias 0.5
  ivec2 texel = ivec2(i, u);
  imageStoreLodAMD(canvas, texel, 3, color); //: ImageWrite canvas texel color Lod 3
  color += fragmentFetchAMD(samples, texel, fragmentMaskFetchAMD(samples, texel));
  //: FragmentFetchAMD (Image samples) texel (FragmentMaskFetchAMD (Image samples) texel)
}
