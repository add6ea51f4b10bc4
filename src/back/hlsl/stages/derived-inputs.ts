// The inputs that Direct3D lacks, or that mean something else there. Each is computed when the
// entry point starts, from other inputs or from a constant buffer that the application fills.

import { NOWHERE } from "../../../base/sources.js";
import { decorate } from "../../../ir/annotations.js";
import { Builder } from "../../../ir/builder.js";
import { castTo } from "../../../ir/emit/casts.js";
import { choose } from "../../../ir/emit/control.js";
import { Term, term, terms } from "../../../ir/emit/term.js";
import { bodyOf, Instruction, numberOf } from "../../../ir/instruction.js";
import { Module } from "../../../ir/module.js";
import { fixedIndex } from "../../../ir/pointers.js";
import { BOOL, I32, Type, U32, VOID } from "../../../ir/types.js";
import { builtInIn, builtInInput } from "../../../ir/varyings.js";
import { contains } from "../../../ir/walk.js";
import {
  DISPATCH,
  DRAW,
  type HostBlock,
  readHostValue,
} from "../../../lower/program/host-blocks.js";
import { deriveInput, replaceInput } from "../../../lower/shared/derived-inputs.js";
import {
  BuiltIn,
  Decoration,
  MemorySemantics,
  Op,
  Scope,
  StorageClass,
} from "../../../spirv/grammar/enums.generated.js";
import { builtInName } from "../../../spirv/grammar/grammar.js";
import { intrinsic } from "../../text/intrinsics.js";
import { HlslContext } from "../context.js";
import { systemValues } from "./system-values.js";

/** The macro that chooses between two values by the API that DXC compiles for. */
export const BY_API = "VULKAN_OR_DIRECT3D";

type HostValue = readonly [block: HostBlock, member: string];

const HOST_VALUES: Partial<Record<BuiltIn, HostValue>> = {
  [BuiltIn.BaseVertex]: [DRAW, "baseVertex"],
  [BuiltIn.BaseInstance]: [DRAW, "baseInstance"],
  [BuiltIn.DrawIndex]: [DRAW, "drawId"],
  [BuiltIn.NumWorkgroups]: [DISPATCH, "workgroupCount"],
};

const BASES: Partial<Record<BuiltIn, BuiltIn>> = {
  [BuiltIn.VertexIndex]: BuiltIn.BaseVertex,
  [BuiltIn.VertexId]: BuiltIn.BaseVertex,
  [BuiltIn.InstanceIndex]: BuiltIn.BaseInstance,
};

const read = (
  { module, entry }: HlslContext,
  builder: Builder,
  builtIn: BuiltIn,
  type: Type,
): Term => term(builder, builder.load(builtInInput(module, entry, builtIn, type))).as(type.scalar);

const isSystemValue = ({ model }: HlslContext, builtIn: BuiltIn): boolean =>
  (systemValues().get(builtIn)?.model ?? Infinity) <= model;

function inDirect3d(
  context: HlslContext,
  builder: Builder,
  builtIn: BuiltIn,
  type: Type,
): Instruction {
  if (isSystemValue(context, builtIn)) return read(context, builder, builtIn, type).value;
  return castTo(builder, readHostValue(builder, ...(HOST_VALUES[builtIn] as HostValue)), type);
}

function byApi(
  context: HlslContext,
  builder: Builder,
  vulkan: () => Instruction,
  direct3d: Instruction,
): Instruction {
  if (!context.hasVulkanAttributes) return direct3d;
  context.choosesByApi = true;
  return intrinsic(builder, BY_API, direct3d.type, [vulkan(), direct3d]);
}

/** A variable that DXC fills with a built-in when it compiles for Vulkan. */
function inVulkan(builder: Builder, builtIn: BuiltIn, type: Type): Instruction {
  const variable = builder.module.addGlobal(
    `vk${builtInName(builtIn)}`,
    type,
    StorageClass.Private,
    NOWHERE,
  );
  decorate(variable, Decoration.BuiltIn, builtIn);
  return builder.load(variable);
}

/** Whether anything may read the last component of a vector. */
function readsLast(module: Module, variable: Instruction): boolean {
  const isWhole = ({ op, operands }: Instruction): boolean =>
    op === Op.Load && operands[0] === variable;
  const reads = ({ op, operands }: Instruction): boolean => {
    if (operands[0] === variable)
      return op !== Op.Load && (!operands[1] || (fixedIndex(operands[1], 4) ?? 3) === 3);
    if (!operands.some(isWhole)) return false;
    if (op === Op.CompositeExtract) return numberOf(operands[1]) === 3;
    return op !== Op.VectorShuffle || operands.slice(2).some((index) => numberOf(index) % 4 === 3);
  };
  return module.functions.some((fn) => contains(bodyOf(fn), reads));
}

/** Direct3D fills its waves in order only in a workgroup that is one row. In any other, they count themselves. */
function numberWaves(context: HlslContext, builder: Builder, wantsCount: boolean): Term {
  const { module, entry } = context;
  const sizes = terms(
    builder,
    entry.workgroupSize ?? context.refuse("count of waves in this stage", builder.position),
  );
  const index = (): Term => read(context, builder, BuiltIn.LocalInvocationIndex, U32);
  if (sizes.slice(1).every(({ value }) => value.op === Op.Constant && value.value === 1)) {
    const lanes = (): Term => read(context, builder, BuiltIn.SubgroupSize, U32);
    return (wantsCount ? sizes[0].as(U32).minus(1).plus(lanes()) : index()).over(lanes());
  }
  const counter = module.addGlobal("waveCounter", U32, StorageClass.Workgroup, NOWHERE);
  const [group, subgroup, relaxed] = [Scope.Workgroup, Scope.Subgroup, MemorySemantics.Relaxed].map(
    (word) => module.uint(word),
  );
  const wait = (): unknown =>
    builder.emit(Op.ControlBarrier, VOID, [
      group,
      group,
      module.uint(MemorySemantics.WorkgroupMemory),
    ]);
  builder.within(builder.if(index().eq(0).value).blocks[0], () =>
    builder.store(counter, module.uint(0)),
  );
  wait();
  const own = choose(builder, builder.emit(Op.GroupNonUniformElect, BOOL, [subgroup]), U32, [
    () => builder.emit(Op.AtomicIAdd, U32, [counter, group, relaxed, module.uint(1)]),
    () => module.uint(0),
  ]);
  wait();
  return term(
    builder,
    wantsCount
      ? builder.load(counter)
      : builder.emit(Op.GroupNonUniformBroadcastFirst, U32, [subgroup, own]),
  );
}

function derive(context: HlslContext, input: Instruction): void {
  const { module, options, diagnostics, isFromHlsl } = context;
  const builtIn = builtInIn(input) as BuiltIn;
  const type = input.type.element;
  const replace = (compute: (builder: Builder) => Instruction): void =>
    replaceInput(module, input, compute);
  const isZero =
    options.drawsFromZero && (builtIn === BuiltIn.BaseVertex || builtIn === BuiltIn.BaseInstance);
  const base = BASES[builtIn];
  const hasBase =
    !isFromHlsl && !options.drawsFromZero && (base === BuiltIn.BaseVertex || !context.isFromOpenGl);

  if (base !== undefined && hasBase) {
    deriveInput(
      module,
      input,
      (builder) =>
        term(builder, builder.load(input)).plus(
          byApi(
            context,
            builder,
            () => module.filled(type, 0),
            inDirect3d(context, builder, base, type),
          ),
        ).value,
    );
  } else if (isZero || builtIn === BuiltIn.DeviceIndex) {
    replace(() => module.filled(type, 0));
  } else if (HOST_VALUES[builtIn] && !isSystemValue(context, builtIn)) {
    replace((builder) =>
      byApi(
        context,
        builder,
        () => inVulkan(builder, builtIn, type),
        inDirect3d(context, builder, builtIn, type),
      ),
    );
  } else if (builtIn === BuiltIn.FragCoord && !isFromHlsl && readsLast(module, input)) {
    deriveInput(module, input, (builder) => {
      const position = term(builder, builder.load(input));
      const w = position.at(3);
      return builder.construct(type, [position.slice(0, 3).value, w.filled(1).over(w).value]);
    });
  } else if (builtIn === BuiltIn.PointCoord) {
    const difference =
      "Direct3D's points are one pixel wide, so the place in a point is always (0.5, 0.5)";
    diagnostics.inexact("point-size", difference, input.position);
    replace((builder) =>
      byApi(context, builder, () => inVulkan(builder, builtIn, type), module.filled(type, 0.5)),
    );
  } else if (builtIn === BuiltIn.SamplePosition) {
    replace((builder) => {
      const sample = read(context, builder, BuiltIn.SampleId, I32).value;
      const offset = term(
        builder,
        intrinsic(builder, "GetRenderTargetSamplePosition", type, [sample]),
      );
      return byApi(
        context,
        builder,
        () => inVulkan(builder, builtIn, type),
        offset.plus(0.5).value,
      );
    });
  } else if (builtIn === BuiltIn.SubgroupId || builtIn === BuiltIn.NumSubgroups) {
    replace(
      (builder) => numberWaves(context, builder, builtIn === BuiltIn.NumSubgroups).as(type).value,
    );
  }
}

export function deriveInputs(context: HlslContext): boolean {
  const { module } = context;
  const before = module.instructionCount;
  for (const global of context.scan.usedGlobals)
    if (global.type.storage === StorageClass.Input && builtInIn(global) !== undefined)
      derive(context, global);
  return module.instructionCount > before;
}
