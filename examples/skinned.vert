// Linear blend skinning for instanced meshes. Its outputs are the inputs of lit.frag.
#version 450
#extension GL_GOOGLE_include_directive : require

#include "lib/camera.glsl"

struct Instance {
  mat4 model;
  uint firstJoint;
};

layout(std430, set = 2, binding = 0) readonly buffer Instances { Instance instances[]; };
layout(std430, set = 2, binding = 1) readonly buffer Joints { mat4 joints[]; };

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec4 tangent;
layout(location = 3) in vec2 texCoord;
layout(location = 4) in uvec4 jointIndices;
layout(location = 5) in vec4 jointWeights;

layout(location = 0) out vec3 worldPosition;
layout(location = 1) out vec3 worldNormal;
layout(location = 2) out vec4 worldTangent;
layout(location = 3) out vec2 uv;

// The inverse transpose, up to a scale that normalizing removes.
mat3 cofactor(mat3 m) {
  return mat3(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1]));
}

void main() {
  Instance instance = instances[gl_InstanceIndex];
  mat4 skin = mat4(0.0);
  for (int i = 0; i < 4; i++) {
    skin += jointWeights[i] * joints[instance.firstJoint + jointIndices[i]];
  }
  mat4 toWorld = instance.model * skin;

  vec4 world = toWorld * vec4(position, 1.0);
  worldPosition = world.xyz;
  worldNormal = normalize(cofactor(mat3(toWorld)) * normal);
  worldTangent = vec4(normalize(mat3(toWorld) * tangent.xyz), tangent.w);
  uv = texCoord;
  gl_Position = camera.viewProjection * world;
}
