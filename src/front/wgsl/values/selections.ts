// Members, elements and swizzles, and the operators that make and follow pointers.
import { fail } from "../../../base/diagnostics.js";
import { didYouMean } from "../../../base/suggest.js";
import { isComposite, isRuntimeArray, type Type, TypeKind, vectorOf } from "../../../ir/types.js";
import { type Expression, isSelection, Trait } from "../../shared/tree.js";
import type { Checker } from "../state/index.js";
import { type Binding, declaredHere, describe, Meaning, Operand, Phase } from "../state/model.js";
import type { Term } from "../syntax/ast.js";
import { isAbstract } from "../types/abstract.js";
import { typeName } from "../types/index.js";
import { Space } from "../types/spaces.js";
import { concretized } from "./index.js";

export function dereference(pointer: Operand, { position }: Term | Operand): Operand {
  const { type, node } = pointer;
  if (type.kind !== TypeKind.Pointer) {
    fail("invalid-operand", `'*' takes a pointer, not ${typeName(type)}`, position);
  }
  const reference = new Operand(type.element, node, Phase.Runtime, position);
  reference.root = pointer.root;
  reference.isReference = true;
  return reference;
}

export function addressOf(cx: Checker, operand: Operand, { position }: Term): Operand {
  const { type, node, root, isReference, source } = operand;
  if (!isReference) {
    const what =
      source && source.meaning !== Meaning.Var
        ? describe(source)
        : `a value of type ${typeName(type)}`;
    const notes = source ? [declaredHere(source)] : [];
    fail("invalid-operand", `cannot take the address of ${what}`, position, { notes });
  }
  if (isSelection(node) && node.operands[0].type.kind === TypeKind.Vector) {
    fail("invalid-operand", "cannot take the address of a vector's component", position);
  }
  const pointer = new Operand(
    cx.types.pointer((root as Binding).space, type),
    node,
    Phase.Runtime,
    position,
  );
  pointer.root = root;
  return pointer;
}

/** What a selection selects from. A pointer stands for what it points to. */
export function selectable(cx: Checker, base: Operand, { position }: Term): Operand {
  if (base.type.kind !== TypeKind.Pointer) return base;
  cx.needFeature("pointer_composite_access", "selecting through a pointer without '*'", position);
  return dereference(base, base);
}

function selection(base: Operand, type: Type, node: Expression, phase = base.phase): Operand {
  const part = new Operand(type, node, phase, base.position);
  part.root = base.root;
  part.isReference = base.isReference;
  part.isSwizzled = base.isSwizzled;
  // A part of a constant must not be printed by the name of the whole.
  part.source = base.phase === Phase.Const ? undefined : base.source;
  return part;
}

export function selectElement(cx: Checker, base: Operand, index: Operand, term: Term): Operand {
  index = concretized(cx, index);
  if (!isComposite(base.type) || base.type.kind === TypeKind.Struct) {
    fail("invalid-operand", `cannot index ${typeName(base.type)}`, term.position);
  }
  if (index.type.kind !== TypeKind.Int) {
    const message = `an index must be i32 or u32, not ${typeName(index.type)}`;
    fail("type-mismatch", message, index.position);
  }
  if (index.phase !== Phase.Const && isAbstract(base.type)) base = concretized(cx, base);

  const { type, node } = base;
  const known = index.node.value as number | undefined;
  const count = isRuntimeArray(type) || type.countValue ? Infinity : type.count;
  if (known !== undefined && (known < 0 || known >= count)) {
    const sizePhase =
      known >= 0 && base.root?.space === Space.Workgroup ? cx.phaseOfSize(count) : Phase.Const;
    const message = `the index ${known} is outside ${typeName(type)}`;
    cx.evaluationError(message, index.position, Math.max(index.phase, sizePhase));
    index = new Operand(index.type, cx.tree.constant(index.type, 0), index.phase, index.position);
  }
  const tree = cx.at(term.position);
  // A value is read before its index is computed, even where the tree sees a place in it.
  const part =
    !base.isReference && index.node.traits & Trait.HasEffects
      ? tree.bind(node, (whole) => tree.index(whole, index.node))
      : tree.index(node, index.node);
  return selection(base, type.element, part, Math.max(base.phase, index.phase));
}

export function selectMember(cx: Checker, base: Operand, term: Term): Operand {
  const { text, position } = term;
  const { type, node } = base;
  cx.diagnostics.observer?.selected(position, type);
  if (type.kind === TypeKind.Vector) {
    const lanes = swizzleOf(term, type);
    const tree = cx.at(position);
    tree.noteLetters(text);
    const swizzle = tree.swizzle(node, lanes);
    const part = selection(base, vectorOf(type.scalar, lanes.length), swizzle);
    part.isSwizzled ||= lanes.length > 1;
    return part;
  }
  const { members } = type;
  const index = cx.types.memberIndex(type, text);
  if (index >= 0) return selection(base, members[index].type, cx.at(position).member(node, index));
  const hint = didYouMean(
    text,
    members.map(({ name }) => name),
  );
  const owner = type.kind === TypeKind.Struct ? `struct ${type.name}` : typeName(type);
  return fail("no-such-member", `no member '${text}' in ${owner}`, position, { hint });
}

function swizzleOf({ text, position }: Term, vector: Type): number[] {
  const refuse = (hint: string): never =>
    fail("invalid-swizzle", `'${text}' is not a swizzle of ${typeName(vector)}`, position, {
      hint,
    });
  if (text.length > 4) refuse("a swizzle has at most four letters");
  const letters = "rgba".includes(text[0]) ? "rgba" : "xyzw";
  const lanes: number[] = [];
  for (let i = 0; i < text.length; i++) {
    const lane = letters.indexOf(text[i]);
    if (lane < 0 || lane >= vector.count) {
      refuse(
        `use letters from either '${"xyzw".slice(0, vector.count)}' or '${"rgba".slice(0, vector.count)}'`,
      );
    }
    lanes.push(lane);
  }
  return lanes;
}
