// SPIR-V that a shader spells out by numbers: HLSL's inline SPIR-V, and GL_EXT_spirv_intrinsics.
// Operands are counted against the grammar where it knows the opcode. Their types are the user's to
// get right.
import { fail } from "../../base/diagnostics.js";
import type { Instruction, Scalar } from "../../ir/instruction.js";
import { Ir, type Opcode } from "../../ir/opcodes.js";
import { has, OpTrait } from "../../ir/traits.js";
import { BOOL, isAggregate, isScalar, Kinds, type Type, TypeKind, VOID } from "../../ir/types.js";
import { scalarBits } from "../../ir/values.js";
import { ExecutionMode, Op, OperandKind, Std } from "../../spirv/grammar/enums.generated.js";
import { extendedSet, kindInfo } from "../../spirv/grammar/extended.js";
import { type GrammarEntry, instructionTable, Quantifier } from "../../spirv/grammar/grammar.js";
import type { TreeBuilder } from "./tree-builder.js";
import { type Expression, Kind } from "./tree.js";

function refuse({ position }: TreeBuilder, message: string): never {
  return fail("invalid-inline-spirv", message, position);
}

/** What has no place among a function's plain instructions. */
const STRUCTURAL =
  /^(?:Type|(?:Spec)?Constant|Function|Variable|Label|Branch|Switch|Phi|Return|Ext(?:Inst|ension)|Source|String|Line|NoLine|Capability|EntryPoint|ExecutionMode|MemoryModel|ModuleProcessed)|Merge$|Decorat|Name$/;

const GIVEN_BY_TYPE: readonly OperandKind[] = [OperandKind.IdResultType, OperandKind.IdResult];

/** Those after the first enumerant that has operands of its own are taken as they come. */
export function checkOperands(
  tree: TreeBuilder,
  entry: GrammarEntry | undefined,
  operands: readonly { readonly op: Opcode }[],
): void {
  if (!entry) return;
  const wanted = entry.operands.filter(({ kind }) => !GIVEN_BY_TYPE.includes(kind));
  const least = wanted.filter(({ quantifier }) => quantifier === Quantifier.One).length;
  const isOpen = wanted.some(
    ({ kind, quantifier }) => quantifier === Quantifier.Many || !isId(kind),
  );
  if (operands.length < least || (operands.length > wanted.length && !isOpen))
    refuse(tree, `${entry.name} takes ${least} operands, not ${operands.length}`);
  for (const [i, { kind }] of wanted.slice(0, operands.length).entries()) {
    const { name } = kindInfo(kind);
    if (name.startsWith("Pair") || name === "LiteralString") return;
    if (isId(kind) === (operands[i].op === Ir.Literal)) {
      const what = isId(kind) ? "cannot be a literal" : "must be a literal";
      refuse(tree, `operand ${i + 1} of ${entry.name} ${what}`);
    }
    if (!isId(kind) && name !== "LiteralInteger") return;
  }
}

const isId = (kind: OperandKind): boolean => kindInfo(kind).name.startsWith("Id");

/** A constant as the words that stand for it in an instruction. */
export function literalWords(tree: TreeBuilder, { value, type }: Expression): Instruction[] {
  if (value === undefined || !isScalar(type))
    fail("not-constant", "a literal operand must be a constant scalar", tree.position);
  const bits = type === BOOL ? BigInt(value as boolean) : scalarBits(value as Scalar, type);
  const words = type.width === 64 ? [bits, bits >> 32n] : [bits];
  return words.map((word) => tree.module.literal(Number(word & 0xffffffffn)));
}

const asOperand = (node: Expression): { op: Opcode } => node.verbatim ?? node;

/** In a buffer, a struct or an array has a type of its own, with the layout. */
function copied(tree: TreeBuilder, value: Expression, type: Type): Expression {
  return value.type === type || !isAggregate(type)
    ? value
    : tree.operation(Op.CopyLogical, type, [value]);
}

function coreInstruction(
  tree: TreeBuilder,
  op: Op,
  type: Type,
  operands: readonly Expression[],
): Expression {
  const entry = instructionTable().get(op);
  if (op >= Std.Base || STRUCTURAL.test(entry?.name ?? ""))
    refuse(tree, `opcode ${op} cannot be an inline instruction`);
  checkOperands(tree, entry, operands.map(asOperand));
  const hasResult = entry?.operands.some(({ kind }) => kind === OperandKind.IdResult);
  if (entry && hasResult === (type === VOID))
    refuse(tree, `${entry.name} has ${hasResult ? "a" : "no"} result`);

  const [first, second, ...rest] = operands;
  const isPointer = first?.kind === Kind.Address || first?.type.kind === TypeKind.Pointer;
  if (!isPointer && (op === Op.Load || op === Op.Store || has(op, OpTrait.Atomic)))
    refuse(tree, `${entry?.name} needs a pointer, which a parameter by reference gives`);
  // The shared lowering takes a copy for a mark of non-uniformity.
  if (op === Op.CopyObject)
    return isPointer ? tree.operation(Op.AccessChain, type, operands) : first;
  if (op === Op.Bitcast && type.kind === TypeKind.Pointer && first.type.scalar.width === 64)
    return tree.operation(Op.ConvertUToPtr, type, operands);
  if (op !== Op.Load && op !== Op.Store) {
    const result = tree.operation(op, type, operands);
    // Such a type has no constants.
    if (type.kind & (Kinds.Opaque | TypeKind.Pointer)) result.value = undefined;
    return result;
  }
  if (first.kind === Kind.Address && operands.length === (op === Op.Load ? 1 : 2))
    return op === Op.Load
      ? first.operands[0]
      : tree.discarded([tree.assign(first.operands[0], second)]);
  const stored = first.kind === Kind.Address ? first.type : first.type.element;
  if (op === Op.Load) return copied(tree, tree.operation(op, stored, operands), type);
  return tree.operation(op, type, [first, copied(tree, second, stored), ...rest]);
}

/** `set` is the name of an extended set, or empty. */
export function inlineInstruction(
  tree: TreeBuilder,
  opcode: number,
  set: string,
  type: Type,
  operands: readonly Expression[],
): Expression {
  if (set === "") return coreInstruction(tree, opcode, type, operands);
  if (set !== "GLSL.std.450") {
    const imported = tree.verbatim(tree.module.text(Op.ExtInstImport, set));
    return tree.operation(Op.ExtInst, type, [imported, tree.literal(opcode), ...operands]);
  }
  const entry = extendedSet(set).instructions.get(opcode);
  if (!entry) refuse(tree, `${set} has no instruction ${opcode}`);
  checkOperands(tree, entry, operands.map(asOperand));
  return tree.operation(Std.Base + opcode, type, operands);
}

/** What the grammar knows of an instruction that must declare a type. */
export function typeEntry(tree: TreeBuilder, op: Op): GrammarEntry | undefined {
  const entry = instructionTable().get(op);
  if (op >= Std.Base || (entry && !entry.name.startsWith("Type")))
    refuse(tree, `opcode ${op} declares no type`);
  return entry;
}

/** The IR keeps these apart from the other modes. */
export const SIZE_MODES: readonly ExecutionMode[] = [
  ExecutionMode.LocalSize,
  ExecutionMode.LocalSizeId,
];
