#version 460
#extension GL_EXT_descriptor_heap : require
#extension GL_EXT_structured_descriptor_heap : require
#extension GL_NV_push_constant_bank : require
layout(push_constant, bank = 1) uniform Frame { uint start; } frame; //: Decorate frame BankNV 1
layout(buffer_type, std430) buffer Totals { uint first; uint second; };
layout(heap_offset = frame.start) resourceheap Scene {
  uint weight; //: MemberDecorateIdEXT Scene 0 OffsetIdEXT 0
  Totals totals;
  layout(r32ui) uimage2D counts[2];
} scene;

void main() {
  scene.totals.second = scene.weight * imageLoad(scene.counts[1], ivec2(0)).x;
  //: Store heap_offset frame[0]
  //: resource_heap heap_offset) 2 1)
}
