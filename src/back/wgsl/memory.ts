// Gives buffers and atomic memory their WGSL types, and redirects every access to them.
import { unsupported } from "../../base/diagnostics.js";
import { decorate, hasDecoration, undecorate } from "../../ir/annotations.js";
import { castTo } from "../../ir/emit/casts.js";
import { keepingNames } from "../../ir/emit/names.js";
import { bodyOf, type Instruction, numberOf } from "../../ir/instruction.js";
import { Ir, type Opcode } from "../../ir/opcodes.js";
import { indicesOf, rootOf } from "../../ir/pointers.js";
import { pointerTo, type Type, TypeKind, U32 } from "../../ir/types.js";
import { reachableFrom, reachedBy, rewriteModule, walk } from "../../ir/walk.js";
import { Decoration, Op, StorageClass } from "../../spirv/grammar/enums.generated.js";
import { intrinsic, intrinsicName } from "../text/intrinsics.js";
import { findAtomics, isAtomicOperation, lowerAtomic, withAtomics } from "./atomics.js";
import type { Context } from "./context.js";
import { placeOf } from "./places.js";
import { type Atomics, SAME, type Shape, ShapeFinder, ShapeKind } from "./shapes.js";

interface Reshaped {
  readonly declared: Type;
  readonly shape: Shape;
}

/** The storage buffers that these functions write, each with one instruction that does. */
export function writtenBuffers(functions: readonly Instruction[]): Map<Instruction, Instruction> {
  const written = new Map<Instruction, Instruction>();
  for (const fn of functions) {
    walk(bodyOf(fn), (instruction) => {
      const { op, type, operands } = instruction;
      if (op === Op.Load || op === Op.ArrayLength || type.kind === TypeKind.Pointer) return;
      if (op === Ir.Intrinsic && intrinsicName(instruction) === "arrayLength") return;
      for (const operand of operands) {
        if (operand.type.storage === StorageClass.StorageBuffer)
          written.set(rootOf(operand), instruction);
      }
    });
  }
  return written;
}

/** A buffer is read-only if it is declared so, or if a vertex shader uses it. */
function settleAccess({ module, options, changes }: Context, buffers: Instruction[]): void {
  const written = writtenBuffers(module.functions);
  const { globals } = reachedBy(module, "vertex");
  for (const buffer of buffers) {
    const write = written.get(buffer);
    if (write && globals.includes(buffer)) {
      unsupported(
        "WebGPU lets a vertex shader use only buffers that no shader writes",
        write.position,
      );
    }
    const { members } = buffer.type.element;
    const isDeclared =
      members.length > 0 && members.every((each) => hasDecoration(each, Decoration.NonWritable));
    const isForVertex =
      globals.includes(buffer) ||
      options.programBindings?.isUsedByVertex(changes.originOf(buffer).source);
    if (write) undecorate(buffer, Decoration.NonWritable);
    else if (isDeclared || isForVertex) decorate(buffer, Decoration.NonWritable);
  }
}

function reshapeGlobals(
  context: Context,
  used: readonly Instruction[],
  atomics: Map<Instruction, Atomics>,
): Map<Instruction, Reshaped> {
  const finder = new ShapeFinder(context);
  const reshaped = new Map<Instruction, Reshaped>();
  const hasStandardLayout = context.mayUse("uniform_buffer_standard_layout");
  // Uniform buffers come first, so that a struct which they share with others is padded for them.
  const isStorage = ({ type }: Instruction): boolean => type.storage === StorageClass.StorageBuffer;
  for (const variable of [...used.filter((each) => !isStorage(each)), ...used.filter(isStorage)]) {
    const { storage, element: declared } = variable.type;
    const isUniform = storage === StorageClass.Uniform || storage === StorageClass.PushConstant;
    const own = atomics.get(variable);
    if (!isUniform && !isStorage(variable) && !own) continue;
    if (isUniform && hasStandardLayout) context.requires.add("uniform_buffer_standard_layout");
    const { type, shape } =
      storage === StorageClass.Workgroup
        ? withAtomics(context.module, declared, own)
        : finder.ofBuffer(declared, own, isUniform && !hasStandardLayout, variable.position);
    if (shape.kind === ShapeKind.Same) continue;
    context.changes.declaredTypes.set(variable, declared);
    variable.type = pointerTo(type, storage);
    reshaped.set(variable, { declared, shape });
  }
  return reshaped;
}

export function layOutMemory(context: Context, opcodes: ReadonlySet<Opcode>): void {
  const { module } = context;
  const used = reachableFrom(module, module.functions).globals;
  const buffers = module.globals.filter(({ type }) => type.storage === StorageClass.StorageBuffer);
  if (buffers.length > 0) settleAccess(context, buffers);
  const hasAtomics = [...opcodes].some(isAtomicOperation);
  const reshaped = reshapeGlobals(context, used, hasAtomics ? findAtomics(module) : new Map());
  if (reshaped.size === 0 && !opcodes.has(Op.ArrayLength)) return;

  const rewriter = keepingNames((instruction, builder) => {
    const { op, type, operands } = instruction;
    if (operands[0]?.type.kind !== TypeKind.Pointer) return undefined;
    const root = rootOf(operands[0]);
    const { declared = root.type.element, shape } = reshaped.get(root) ?? {};
    if (!shape && op !== Op.ArrayLength) return undefined;
    if (type.kind === TypeKind.Pointer) return null;

    let place = placeOf(builder, declared, shape ?? SAME, root, []);
    for (const index of indicesOf(operands[0])) place = place.child(index);
    if (op === Op.Load) return place.load();
    if (op === Op.Store) {
      place.store(operands[1]);
      return null;
    }
    if (op === Op.ArrayLength) place = place.child(module.int(numberOf(operands[1])));
    const pointer =
      place.pointer?.() ?? unsupported("WGSL cannot point into this layout", instruction.position);
    if (op !== Op.ArrayLength) return lowerAtomic(builder, instruction, pointer);
    return castTo(builder, intrinsic(builder, "arrayLength", U32, [pointer]), type);
  });
  rewriteModule(module, rewriter);
}
