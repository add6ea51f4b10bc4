// Vulkan interpolates only an input itself, and an HLSL function sees a copy. Once calls are inlined
// and locals are gone, the copy leads back to the input.
import { fail } from "../../../base/diagnostics.js";
import { decorate, hasDecoration, undecorate } from "../../../ir/annotations.js";
import type { Builder } from "../../../ir/builder.js";
import { type Instruction, numberOf } from "../../../ir/instruction.js";
import type { Module } from "../../../ir/module.js";
import { Ir, type Opcode } from "../../../ir/opcodes.js";
import { rootOf } from "../../../ir/pointers.js";
import { has, OpTrait } from "../../../ir/traits.js";
import { isScalarOrVector } from "../../../ir/types.js";
import { rewriteModule } from "../../../ir/walk.js";
import { Decoration, Op, StorageClass } from "../../../spirv/grammar/enums.generated.js";
import { isPlaceholder, operandsOf, Placeholder } from "../state/placeholders.js";

const isInterpolation = ({ op }: Instruction): boolean => has(op, OpTrait.Interpolation);

const SELECTIONS: readonly Opcode[] = [
  Op.CompositeExtract,
  Op.VectorShuffle,
  Op.CompositeConstruct,
  Ir.Splat,
];

/** The pointer into an input that a value was loaded through, or could have been. */
function sourceOf(builder: Builder, { op, operands }: Instruction): Instruction | undefined {
  if (op === Op.Load) {
    const input = rootOf(operands[0]);
    const isLocated =
      input.type.storage === StorageClass.Input && hasDecoration(input, Decoration.Location);
    return isLocated ? operands[0] : undefined;
  }
  if (op !== Op.CompositeExtract && op !== Ir.ExtractDynamic) return undefined;
  const [whole, ...path] = operands;
  const base = isScalarOrVector(whole.type) ? undefined : sourceOf(builder, whole);
  const indices =
    op === Ir.ExtractDynamic ? path : path.map((i) => builder.module.int(numberOf(i)));
  return base && builder.access(base, indices);
}

/** Computes `copy` again, with `read` in place of each load of an input. */
function reread(
  builder: Builder,
  copy: Instruction,
  read: (pointer: Instruction) => Instruction,
): Instruction {
  const { op, type, operands } = copy;
  const pointer = sourceOf(builder, copy);
  if (pointer) return read(pointer);
  if (op === Op.VectorExtractDynamic)
    return builder.emit(op, type, [reread(builder, operands[0], read), operands[1]]);
  if (!SELECTIONS.includes(op)) {
    fail("bad-argument", "only an input of the shader can be evaluated again", builder.position);
  }
  const parts = operands.map((each) =>
    each.op === Ir.Literal ? each : reread(builder, each, read),
  );
  return builder.emit(op, type, parts);
}

/** Reads inputs vertex by vertex. Each becomes an array, whose first element is its plain value. */
class Vertices {
  private readonly arrays = new Map<Instruction, Instruction>();

  constructor(private readonly module: Module) {}

  read(builder: Builder, pointer: Instruction, vertex: Instruction): Instruction {
    return builder.load(this.access(builder, pointer, vertex));
  }

  /** Replaces the inputs that have become arrays. */
  finish(): void {
    const { module, arrays } = this;
    if (arrays.size === 0) return;
    rewriteModule(module, (instruction, builder) => {
      const { operands } = instruction;
      const array = arrays.get(operands[0]);
      if (array) operands[0] = builder.access(array, [module.int(0)]);
      return undefined;
    });
    for (const entry of module.entryPoints)
      entry.varyings = entry.varyings.map((input) => arrays.get(input) ?? input);
  }

  private access(builder: Builder, pointer: Instruction, vertex: Instruction): Instruction {
    if (pointer.op === Op.Variable)
      return builder.access(this.arrayFor(builder, pointer), [vertex]);
    const [base, ...indices] = pointer.operands;
    return builder.access(this.access(builder, base, vertex), indices);
  }

  private arrayFor({ position }: Builder, input: Instruction): Instruction {
    const { module, arrays } = this;
    let array = arrays.get(input);
    if (array) return array;
    if (!hasDecoration(input, Decoration.Flat)) {
      fail(
        "bad-argument",
        `'${input.name}' must be nointerpolation to be read at a vertex`,
        position,
      );
    }
    const { element } = input.type;
    array = module.addGlobal(
      input.name,
      module.arrayOf(element, 3),
      StorageClass.Input,
      input.position,
    );
    array.annotations = input.annotations;
    array.flags = input.flags;
    decorate(array, Decoration.PerVertexKHR);
    undecorate(array, Decoration.Flat);
    arrays.set(input, array);
    return array;
  }
}

export function interpolateInputs(module: Module): void {
  const vertices = new Vertices(module);
  rewriteModule(module, (call, builder) => {
    if (isPlaceholder(call, Placeholder.AtVertex)) {
      const [copy, vertex] = operandsOf(call);
      return reread(builder, copy, (pointer) => vertices.read(builder, pointer, vertex));
    }
    if (!isInterpolation(call)) return undefined;
    const [copy, ...rest] = call.operands;
    return reread(builder, copy, (pointer) =>
      builder.emit(call.op, pointer.type.element, [pointer, ...rest]),
    );
  });
  vertices.finish();
}
