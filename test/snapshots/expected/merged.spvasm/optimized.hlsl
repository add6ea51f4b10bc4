struct PixelInput {
  float4 position : SV_Position;
  float start : TEXCOORD0;
};

struct PixelOutput {
  float result : SV_Target0;
};

PixelOutput main(PixelInput input) {
  PixelOutput output = (PixelOutput)0;
  float variable = 1.0f;
  float variable_1 = 1.0f;
  while (variable_1 < input.start) {
    float temp = variable + variable_1;
    variable = variable_1;
    variable_1 = temp;
  }
  output.result = variable;
  return output;
}
