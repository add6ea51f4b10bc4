struct GeometryInput {
  float4 position : SV_Position;
  float heights : TEXCOORD0;
};

struct GeometryOutput {
  float4 position : SV_Position;
  float height : TEXCOORD0;
};

[maxvertexcount(4)]
void main(triangle GeometryInput input[3], inout LineStream<GeometryOutput> stream) {
  GeometryOutput output = (GeometryOutput)0;
  for (int i = 0; i < 4; i++) {
    output.height = input[i % 3].heights;
    output.position = input[i % 3].position;
    stream.Append(output);
  }
  stream.RestartStrip();
}
