// Modules that must still be valid once they are read and written again.
import assert from "node:assert/strict";
import { test } from "node:test";
import { compile, disassemble } from "../../src/api/index.js";
import { computeModule } from "../output/support.js";
import { valid } from "../support/spirv.js";

const rewritten = (module: string | Uint32Array) =>
  disassemble(valid(compile(module, { from: "spirv", to: "spirv" }).code));

const withLongVectors = (module: Uint32Array) =>
  disassemble(module).replace(
    "OpMemoryModel",
    'OpCapability LongVectorEXT OpExtension "SPV_EXT_long_vector" $&',
  );

test("a vector of one component stays a vector", () => {
  const module = computeModule(
    `%value = OpLoad %int %at0 %vector = OpCompositeConstruct %single %value
    %part = OpCompositeExtract %int %vector 0 OpStore %at1 %part`,
    "",
    "%single = OpTypeVector %int 1",
  );
  assert.match(rewritten(withLongVectors(module)), /OpCompositeConstruct %v1int/);
});

test("a long vector with a part that can be specialized is a specialization constant", () => {
  const module = computeModule(
    "%copy = OpCopyObject %pair %both",
    "OpDecorate %setting SpecId 0",
    `%setting = OpSpecConstant %int 1 %pair = OpTypeVectorIdEXT %int %two
    %both = OpConstantComposite %pair %one %setting`,
  );
  assert.match(rewritten(withLongVectors(module)), /OpSpecConstantComposite/);
});

test("a sampled image loses NonWritable", () => {
  const module = computeModule(
    "",
    "OpDecorate %map NonWritable OpDecorate %map DescriptorSet 0 OpDecorate %map Binding 1",
    `%image = OpTypeImage %int 2D 0 0 0 1 Unknown %handle = OpTypePointer UniformConstant %image
    %map = OpVariable %handle UniformConstant`,
  );
  assert.doesNotMatch(rewritten(module), /NonWritable/);
});
