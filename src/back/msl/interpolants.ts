// An input that the shader interpolates at a place of its choice is no value in Metal, but an object
// whose methods give one.

import { hasDecoration } from "../../ir/annotations.js";
import { Builder } from "../../ir/builder.js";
import { withSign } from "../../ir/emit/casts.js";
import { keepingNames } from "../../ir/emit/names.js";
import { extractPath } from "../../ir/emit/paths.js";
import { term } from "../../ir/emit/term.js";
import { Instruction } from "../../ir/instruction.js";
import type { Opcode } from "../../ir/opcodes.js";
import { indicesOf, isPlace, rootOf } from "../../ir/pointers.js";
import { Effect } from "../../ir/traits.js";
import { F32, isScalarOrVector, Member, structOf, TypeKind, U32 } from "../../ir/types.js";
import { builtInIn, builtInInput } from "../../ir/varyings.js";
import { rewriteModule, walkModule } from "../../ir/walk.js";
import { BuiltIn, Decoration, Op, Std } from "../../spirv/grammar/enums.generated.js";
import { method } from "./calls.js";
import { MslContext } from "./context.js";
import { mslTypeName } from "./types.js";

const INTERPOLATIONS: Partial<Record<Opcode, string>> = {
  [Std.InterpolateAtCentroid]: "centroid",
  [Std.InterpolateAtSample]: "sample",
  [Std.InterpolateAtOffset]: "offset",
};

/** Metal counts an offset from a pixel's corner, on a grid of sixteenths whose middle is here. */
const CENTRE = 0.4375;

function interpolate(
  context: MslContext,
  builder: Builder,
  pointer: Instruction,
  place: string,
  args: Instruction[],
): Instruction {
  const input = rootOf(pointer);
  context.need(2.3, "interpolation at a chosen place", builder.position);
  const whole = method(
    builder,
    input,
    `interpolate_at_${place}`,
    input.type.element,
    args,
    Effect.Convergent,
  );
  return extractPath(builder, whole, indicesOf(pointer));
}

/** Where the declaration says. */
function interpolateAsDeclared(
  context: MslContext,
  builder: Builder,
  pointer: Instruction,
): Instruction {
  const input = rootOf(pointer);
  if (!hasDecoration(input, Decoration.Sample))
    return interpolate(
      context,
      builder,
      pointer,
      hasDecoration(input, Decoration.Centroid) ? "centroid" : "center",
      [],
    );
  const sample = builder.load(builtInInput(context.module, context.entry, BuiltIn.SampleId, U32));
  return interpolate(context, builder, pointer, "sample", [withSign(builder, sample, false)]);
}

export function lowerInterpolation(context: MslContext): void {
  const { module, interpolants } = context;
  walkModule(module, ({ op, operands, position }) => {
    const input = INTERPOLATIONS[op] && rootOf(operands[0]);
    if (!input || hasDecoration(input, Decoration.Flat)) return;
    if (
      !isScalarOrVector(input.type.element) ||
      builtInIn(input) !== undefined ||
      hasDecoration(input, Decoration.Component)
    )
      context.refuse("interpolation at a chosen place of such an input", position);
    interpolants.add(input);
  });
  const rewriter = keepingNames((instruction, builder) => {
    const { op, operands } = instruction;
    const place = INTERPOLATIONS[op];
    const [pointer, where] = operands;
    if (!pointer || !interpolants.has(rootOf(pointer)))
      return place ? builder.load(pointer) : undefined;
    if (isPlace(instruction)) return null;
    if (!place) return interpolateAsDeclared(context, builder, pointer);
    const args = where
      ? [
          place === "sample"
            ? term(builder, where).to(U32)
            : term(builder, where).to(F32).plus(CENTRE),
        ]
      : [];
    return interpolate(
      context,
      builder,
      pointer,
      place,
      args.map(({ value }) => value),
    );
  });
  rewriteModule(module, rewriter);
}

export function interpolantName(input: Instruction): string {
  const manner = hasDecoration(input, Decoration.NoPerspective) ? "no_perspective" : "perspective";
  return `metal::interpolant<${mslTypeName(input.type.element)}, interpolation::${manner}>`;
}

/** Adds them to the struct of inputs, once the other inputs are in it. They stay globals as well. */
export function declareInterpolants({
  module,
  entry,
  interpolants,
  structs,
  carried,
  carriers,
}: MslContext): void {
  const { fn } = entry;
  let group = fn.operands.find(({ type }) => type.kind === TypeKind.Struct);
  if (!group) {
    group = module.create(Op.FunctionParameter, structOf("FragmentInput", []), [], fn.position);
    group.name = "in";
    structs.isolate(group.type);
    fn.operands = [group, ...fn.operands];
  }
  const struct = group.type;
  for (const input of interpolants) {
    const member = new Member(input.name, input.type.element, input.position);
    carriers.set(input, { struct, index: struct.members.length });
    carried.set(member, input);
    struct.members = [...struct.members, member];
    module.globals.push(input);
    entry.varyings.push(input);
  }
}
