// The attributes of an entry point, as execution modes.
import { fail } from "../../../base/diagnostics.js";
import { type Instruction, numberOf } from "../../../ir/instruction.js";
import { F32, type Type } from "../../../ir/types.js";
import { BuiltIn, ExecutionMode, Op } from "../../../spirv/grammar/enums.generated.js";
import { lowerConstant } from "../../shared/lower/expressions.js";
import { type Expression, isConstantOrSpecialized } from "../../shared/tree.js";
import {
  attributeArgument,
  attributeChoice,
  attributeInteger,
  attributeText,
} from "../check/attributes.js";
import { expression } from "../check/expressions.js";
import { initialValue } from "../check/initializers.js";
import type { Context } from "../state/context.js";
import type { UserFunction } from "../state/user-function.js";
import { OUTPUT } from "../state/varyings.js";
import { type Attribute, findAttribute } from "../syntax/ast.js";
import { coerce } from "../values/conversions.js";

const PLAIN_MODES: Record<string, ExecutionMode | undefined> = {
  earlydepthstencil: ExecutionMode.EarlyFragmentTests,
  waveopsincludehelperlanes: ExecutionMode.RequireFullQuadsKHR,
  "vk::post_depth_coverage": ExecutionMode.PostDepthCoverage,
  "vk::early_and_late_tests": ExecutionMode.EarlyAndLateFragmentTestsAMD,
  "vk::depth_unchanged": ExecutionMode.DepthUnchanged,
  "vk::stencil_ref_unchanged_front": ExecutionMode.StencilRefUnchangedFrontAMD,
  "vk::stencil_ref_unchanged_back": ExecutionMode.StencilRefUnchangedBackAMD,
  "vk::stencil_ref_greater_equal_front": ExecutionMode.StencilRefGreaterFrontAMD,
  "vk::stencil_ref_greater_equal_back": ExecutionMode.StencilRefGreaterBackAMD,
  "vk::stencil_ref_less_equal_front": ExecutionMode.StencilRefLessFrontAMD,
  "vk::stencil_ref_less_equal_back": ExecutionMode.StencilRefLessBackAMD,
};

const TESSELLATION_MODES: Record<string, Record<string, ExecutionMode | undefined> | undefined> = {
  domain: {
    tri: ExecutionMode.Triangles,
    quad: ExecutionMode.Quads,
    isoline: ExecutionMode.Isolines,
  },
  partitioning: {
    integer: ExecutionMode.SpacingEqual,
    fractional_even: ExecutionMode.SpacingFractionalEven,
    fractional_odd: ExecutionMode.SpacingFractionalOdd,
  },
  outputtopology: {
    point: ExecutionMode.PointMode,
    line: undefined,
    triangle_cw: ExecutionMode.VertexOrderCw,
    triangle_ccw: ExecutionMode.VertexOrderCcw,
  },
};

export function requiredAttribute(c: Context, { syntax }: UserFunction, name: string): Attribute {
  return (
    findAttribute(syntax.head.attributes, name) ??
    fail("missing-attribute", `a ${c.stage.stage} shader needs [${name}(...)]`, syntax.position)
  );
}

export function addAttributeModes(c: Context, { syntax }: UserFunction): void {
  const { stage } = c;
  for (const attribute of syntax.head.attributes) {
    const { name } = attribute;
    if (name === "vk::spvexecutionmode") stage.addOwnMode(attributeInteger(c, attribute), []);
    const choices =
      stage.stage.startsWith("tess") && Object.hasOwn(TESSELLATION_MODES, name)
        ? TESSELLATION_MODES[name]
        : undefined;
    const plain =
      stage.stage === "fragment" && Object.hasOwn(PLAIN_MODES, name)
        ? PLAIN_MODES[name]
        : undefined;
    if (choices && name === "partitioning" && attributeText(attribute).toLowerCase() === "pow2") {
      fail(
        "unsupported-feature",
        "pow2 partitioning is not supported: Vulkan has none",
        attribute.position,
        {
          hint: 'use "integer", and round the factors up to powers of two',
        },
      );
    }
    const mode = choices ? attributeChoice(attribute, choices) : plain;
    if (mode !== undefined) stage.addMode(mode);
    if (mode === ExecutionMode.PostDepthCoverage) stage.addMode(ExecutionMode.EarlyFragmentTests);
    if (mode === ExecutionMode.RequireFullQuadsKHR)
      stage.addMode(ExecutionMode.MaximallyReconvergesKHR);
  }
}

/** Far above any device's limit. */
const MAX_THREADS = 1 << 24;

/** Each part is a constant or a specialization constant. */
export function workgroupSizeOf(c: Context, fn: UserFunction): Instruction[] {
  const attribute = findAttribute(fn.syntax.head.attributes, "numthreads");
  if (c.stage.workgroupSize) return c.stage.workgroupSize;
  if (!attribute) {
    c.warn(
      "glslang-hlsl",
      "DXC needs [numthreads(...)]. Without it a group has one thread, as in glslang",
    );
    return [1, 1, 1].map((count) => c.module.uint(count));
  }
  const sizes = [0, 1, 2].map((i) => {
    const syntax = attributeArgument(attribute, i);
    const size = coerce(
      c,
      c.within(fn.scope, () => expression(c, syntax)),
      c.types.uint,
    );
    if (!isConstantOrSpecialized(size) || size.value === 0)
      fail("invalid-attribute", "a count of threads must be a constant above 0", syntax.position);
    return lowerConstant(c.module, c.tree.folded(size));
  });
  if (sizes.reduce((product, size) => product * numberOf(size), 1) > MAX_THREADS) {
    fail(
      "limit-exceeded",
      `a group cannot have more than ${MAX_THREADS} threads`,
      attribute.position,
    );
  }
  return sizes;
}

/** Shader Model 6.6 makes a quad of four threads in a row, or of a square of them. */
export function addDerivativeMode(c: Context, [x, y, z]: readonly number[]): void {
  if (x % 2 === 0 && y % 2 === 0) return c.stage.addMode(ExecutionMode.DerivativeGroupQuadsKHR);
  // Without a mode, a quad is a row already.
  if (c.stage.usesDerivatives && y === 1 && z === 1 && x % 4 === 0)
    c.stage.addMode(ExecutionMode.DerivativeGroupLinearKHR);
}

export function checkWaveSize(c: Context, { syntax }: UserFunction): void {
  const attribute = findAttribute(syntax.head.attributes, "wavesize");
  if (!attribute || !c.stage.usesWaves) return;
  const { position, args } = attribute;
  const { waveSizeSetter } = c.options;
  // The IR has no mode for a range of sizes.
  if (waveSizeSetter === "shader" && args.length === 1) {
    c.stage.addMode(ExecutionMode.SubgroupSize, attributeInteger(c, attribute));
  } else if (waveSizeSetter === "pipeline") {
    c.warn("wave-size", "ask for this size of subgroup when the pipeline is made", position);
  } else {
    c.inexact("subgroup-size", "the output may run with waves of another size", position);
  }
}

/** Direct3D 9's way to clip: a distance from the position that was written to each plane. */
export function addClipPlanes(c: Context, { syntax, scope }: UserFunction): void {
  const { tree, types } = c;
  const { varyings } = c.stage;
  const planes = findAttribute(syntax.head.attributes, "clipplanes")?.args ?? [];
  if (planes.length === 0 || c.stage.stage !== "vertex") return;
  if (!varyings.has(BuiltIn.Position) || varyings.has(BuiltIn.ClipDistance))
    c.fail("invalid-attribute", "[clipplanes] needs an SV_Position, and no SV_ClipDistance");
  const float4 = types.vector(types.float, 4);
  const output = (builtIn: BuiltIn, type: Type): Expression =>
    tree.variable(varyings.builtIn(builtIn, type, OUTPUT, "clipDistances"));
  const distances = output(BuiltIn.ClipDistance, c.module.arrayOf(F32, planes.length));
  planes.forEach((each, i) => {
    const plane = c.within(scope, () => initialValue(c, each, float4));
    const distance = tree.operation(Op.Dot, F32, [output(BuiltIn.Position, float4.ir), plane]);
    c.evaluate(tree.assign(tree.part(distances, i), distance));
  });
}
