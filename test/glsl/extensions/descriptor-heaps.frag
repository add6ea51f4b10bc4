#version 460
#extension GL_EXT_descriptor_heap : require
#extension GL_EXT_nonuniform_qualifier : require
layout(descriptor_heap) uniform texture2D pictures[]; //: Decorate resource_heap BuiltIn ResourceHeapEXT
layout(descriptor_heap) uniform sampler filters[]; //: Decorate sampler_heap BuiltIn SamplerHeapEXT
layout(descriptor_heap, r32ui) uniform uimage2D counters[];
layout(descriptor_heap) uniform Tint { vec4 first; vec4 second; } tints[];
layout(descriptor_heap, descriptor_stride = 64) buffer Log { uint count; } logs[]; //: ArrayStrideIdEXT 64
layout(location = 0) flat in uint index;
layout(location = 0) out vec4 color;

vec4 look(texture2D picture, sampler how) { return texture(sampler2D(picture, how), vec2(0)); }

void main() {
  color = texture(sampler2D(pictures[index], filters[2]), vec2(0)); //: sampler_heap 2
  color *= tints[3].second; //: resource_heap 3))[1]
  color += look(pictures[5], filters[1]); //: resource_heap 5
  logs[1].count = imageAtomicAdd(counters[4], ivec2(0), 1u); //: AtomicIAdd (UntypedImageTexelPointerEXT
}
