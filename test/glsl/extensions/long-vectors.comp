#version 460
#extension GL_EXT_long_vector : require
layout(constant_id = 0) const uint COUNT = 6;
layout(binding = 0) buffer Data {
  float first;
  vector<float, 5> five; //: MemberDecorate Data 1 Offset 16
  float last; //: MemberDecorate Data 2 Offset 36
} d;

void main() {
  vector<float, 5> x = vector<float, 5>(vec2(d.first), 1, vec2(2, 3));
  d.five = clamp(x * 2.0, 0.0, 1.0) + d.five; //: VectorTimesScalar x 2
  d.last = dot(x, d.five); //: Store d[2] (Dot x d[1])
  vec3 ordinary = vector<float, 3>(x[4]);
  vector<int, COUNT> many = vector<int, COUNT>(int(ordinary.x)); //: TypeVectorIdEXT int COUNT
  many[1] = many.length();
  many -= many * many; //: Store many (ISub many (IMul many many))
  vector<bool, COUNT> below = lessThan(many, many); //: SLessThan many many
  d.first = any(below) ? 1.0 : 0.0;
}
