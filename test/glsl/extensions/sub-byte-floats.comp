#version 460
#extension GL_EXT_float_e2m1 : require
#extension GL_EXT_long_vector : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(binding = 0) buffer Data { uint16_t codes; uint8_t pair; f16vec4 halves; float single; } d;

void main() {
  fe2m1vec4 four = unpackFloat4xfe2m1EXT(d.codes);
  d.halves = f16vec4(four.wzyx); //: Store d[2] (FConvert
  d.single = bitcastExtractfe2m1EXT(d.pair, 4); //: ShiftRightLogical (UConvert d[1]) 4
  d.pair = packFloat2xfe2m1EXT(four.xy);
}
