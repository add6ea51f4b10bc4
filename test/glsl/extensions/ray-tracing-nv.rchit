#version 460
#extension GL_NV_ray_tracing : require
layout(binding = 0) uniform accelerationStructureNV scene; //: Capability RayTracingNV
layout(location = 0) rayPayloadInNV float depth;
layout(location = 3) rayPayloadNV bool lit; //: Decorate lit Location 3
layout(shaderRecordNV) buffer Record { float reach; } record; //: Variable ShaderRecordBufferKHR
hitAttributeNV vec2 where;

void main() {
  traceNV(scene, gl_RayFlagsOpaqueNV, 255, 0, 1, 2, gl_WorldRayOriginNV, where.x,
    gl_WorldRayDirectionNV, record.reach, 3);
  //: TraceNV scene 1 255 0 1 2 gl_WorldRayOriginNV where[0] gl_WorldRayDirectionNV record[0] 3
  depth = lit ? gl_HitTNV : 0.0;
}
