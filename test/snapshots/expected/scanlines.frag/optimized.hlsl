struct PixelInput {
  float4 position : SV_Position;
  float2 target : TEXCOORD0;
};

struct PixelOutput {
  float4 gl_FragColor : SV_Target0;
};

cbuffer Uniforms : register(b0) {
  float loop : packoffset(c0);
  float2 resolution : packoffset(c0.z);
};

Texture2D<float4> texture_1 : register(t1);
SamplerState texture_sampler : register(s1);

float mod_float(float x, float y) {
  return x - y * floor(x / y);
}

PixelOutput main(PixelInput input) {
  PixelOutput output = (PixelOutput)0;
  output.gl_FragColor = texture_1.Sample(texture_sampler, input.target + 0.5f / resolution) - (mod_float(input.position.y + loop, 2.0f) < 1.0f ? 0.25f : 0.0f);
  return output;
}
