#version 460
#extension GL_EXT_bfloat16 : require
#extension GL_EXT_float_e4m3 : require
#extension GL_EXT_float_e5m2 : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(binding = 0) buffer Data {
  bf16vec4 brain; //: TypeFloat 16 BFloat16KHR
  floate4m3_t fine; //: TypeFloat 8 Float8E4M3EXT
  fe5m2vec2 coarse; //: MemberDecorate Data 2 Offset 10
  float wide;
  uint16_t bits;
} d;

void main() {
  d.wide = d.fine; //: Store d[3] (FConvert d[1])
  d.brain.x = dot(d.brain, d.brain); //: Store d[0][0] (Dot d[0] d[0])
  //: Capability BFloat16DotProductKHR
  d.bits = bfloat16BitsToUintEXT(d.brain.y); //: Store d[4] (Bitcast d[0][1])
  d.brain.z = bfloat16_t(1.00390625); //: Store d[0][2] 0x1p+0
  d.brain.w = bfloat16_t(1.01171875); //: Store d[0][3] 0x1.04p+0
  d.coarse.x = floate5m2_t(d.wide); //: Store d[2][0] (FConvert d[3])
  saturatedConvertEXT(d.fine, d.wide);
  //: Decorate (FConvert d[3]) SaturatedToLargestFloat8NormalConversionEXT
}
