struct Camera {
  row_major float4x4 projection;
  column_major float4x3 view;
};

struct Draw {
  int drawId;
  int baseVertex;
  int baseInstance;
  float2 viewport;
};

struct VertexInput {
  float3 centre : TEXCOORD0;
  float2 corner : TEXCOORD1;
};

struct VertexOutput {
  float4 position : SV_Position;
  float2 uv : TEXCOORD0;
};

ConstantBuffer<Camera> camera : register(b0);

cbuffer Sprite : register(b255) {
  float2 size : packoffset(c0);
  float spacing : packoffset(c0.z);
};

ConstantBuffer<Draw> draw : register(b253);

VertexOutput main(VertexInput input, uint instanceId : SV_InstanceID) {
  VertexOutput output = (VertexOutput)0;
  int instanceIndex = int(instanceId) + draw.baseInstance;
  float3 eye = mul(float4(input.centre + spacing * float(instanceIndex), 1.0f), camera.view);
  eye.xy += input.corner * size;
  output.uv = input.corner * 0.5f + 0.5f;
  output.position = mul(float4(eye, 1.0f), camera.projection);
  return output;
}
