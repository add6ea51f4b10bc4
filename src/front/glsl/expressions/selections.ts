// Members, swizzles, indices and `length()`. `tree.position` is at the name or the bracket.
import { fail } from "../../../base/diagnostics.js";
import { lazy } from "../../../base/lazy.js";
import { NameTable } from "../../../base/name-table.js";
import { didYouMean } from "../../../base/suggest.js";
import {
  I32,
  intType,
  isComposite,
  isRuntimeArray,
  isScalar,
  type Type,
  TypeKind,
} from "../../../ir/types.js";
import { Op, StorageClass } from "../../../spirv/grammar/enums.generated.js";
import { convert } from "../../shared/operators.js";
import { type Expression, Kind, Precision, rootVariable, Trait } from "../../shared/tree.js";
import { bundleElement, bundleMember, isBundle } from "../declarations/handles.js";
import { ARRAY_VALUES, GPU_SHADER_5, PACK_420 } from "../language/features.js";
import { typeName } from "../language/type-names.js";
import { isVaryingStorage } from "../state/shader.js";
import type { Unit } from "../state/unit.js";
import { readable } from "./conversions.js";
import { tolerateRead } from "./places.js";

/** A member by its index, with what its declaration says. */
export function memberAt(unit: Unit, struct: Expression, index: number): Expression {
  const selection = unit.tree.member(struct, index);
  if (!struct.type.isBlock) return selection;
  const member = struct.type.members[index];
  const traits = unit.memberTraits.get(member);
  if (!traits) return selection;
  selection.access |= traits.access;
  if (traits.availability) {
    unit.language.require(traits.availability, `'${member.name}'`, selection.position);
  }
  return selection;
}

/** Above this many members, a search through them would make a shader's time quadratic. */
const MAX_SEARCHED_MEMBERS = 32;
const memberIndices = new WeakMap<Type, Map<string, number>>();

function indexOfMember(struct: Type, name: string): number {
  const { members } = struct;
  if (members.length <= MAX_SEARCHED_MEMBERS) {
    for (let i = 0; i < members.length; i++) if (members[i].name === name) return i;
    return -1;
  }
  let indices = memberIndices.get(struct);
  if (!indices) memberIndices.set(struct, (indices = new Map(members.map((m, i) => [m.name, i]))));
  return indices.get(name) ?? -1;
}

export function member(unit: Unit, struct: Expression, name: string): Expression {
  const { type } = struct;
  const index = indexOfMember(type, name);
  if (index >= 0) {
    return isBundle(struct) ? bundleMember(unit, struct, index) : memberAt(unit, struct, index);
  }
  const owner = `${type.isBlock ? "block" : "struct"} ${type.name}`.trim();
  const names = type.members.map((each) => each.name);
  return fail("unknown-member", `no member '${name}' in ${owner}`, unit.tree.position, {
    hint: didYouMean(name, names),
  });
}

/** Three sets of four. */
const COMPONENT_NAMES = "xyzwrgbastpq";

/** The swizzles that have been met. There are only a thousand. */
const swizzles = lazy(() => new NameTable<readonly number[]>());

function failSwizzle({ tree }: Unit, vector: Type, name: string, hint?: string): never {
  const message = `'${name}' is not a swizzle of ${typeName(vector)}`;
  return fail("bad-swizzle", message, tree.position, { hint });
}

function readSwizzle(unit: Unit, vector: Type, name: string): readonly number[] {
  const letters = [...name].map((letter) => COMPONENT_NAMES.indexOf(letter));
  if (letters.length > 4 || letters.includes(-1)) failSwizzle(unit, vector, name);
  if (letters.some((index) => index >> 2 !== letters[0] >> 2)) {
    failSwizzle(unit, vector, name, "the letters come from one of xyzw, rgba and stpq");
  }
  return swizzles().add(
    name,
    letters.map((index) => index & 3),
  );
}

function swizzle(unit: Unit, vector: Expression, name: string): Expression {
  const { type } = vector;
  const components = swizzles().get(name) ?? readSwizzle(unit, type, name);
  for (const lane of components) if (lane >= type.count) failSwizzle(unit, type, name);
  unit.tree.noteLetters(name);
  return unit.tree.swizzle(vector, components);
}

export function field(unit: Unit, base: Expression, name: string): Expression {
  const { tree, language } = unit;
  const { type } = base;
  if (type.kind === TypeKind.Vector) return swizzle(unit, base, name);
  if (type.kind === TypeKind.Struct) return member(unit, base, name);
  if (!isScalar(type)) {
    fail("unknown-member", `${typeName(type)} has no member '${name}'`, tree.position);
  }
  language.require(PACK_420, "a swizzle of a scalar", tree.position);
  return swizzle(unit, base, name);
}

function checkRange({ type }: Expression, index: Expression): void {
  const at = Number(index.value);
  if (at >= 0 && (at < type.count || isRuntimeArray(type) || type.countValue)) return;
  fail("index-out-of-range", `index ${at} is outside ${typeName(type)}`, index.position);
}

/** ESSL 1.00 allows a loop's counter, and storage buffers could always be chosen at run time. */
const VARIABLE_INDICES = `${GPU_SHADER_5} 100es..100es 110..120 vulkan`;

export function element(unit: Unit, base: Expression, index: Expression): Expression {
  const { tree, language } = unit;
  const { type } = base;
  if (readable(tolerateRead(unit, index)).type.kind !== TypeKind.Int) {
    fail(
      "type-mismatch",
      `an index must be an integer, not ${typeName(index.type)}`,
      index.position,
    );
  }
  const extended = unit.hooks?.element(unit, base, index);
  if (extended) return extended;
  if (!isComposite(type) || type.kind === TypeKind.Struct) {
    fail("bad-operands", `${typeName(type)} cannot be indexed`, tree.position);
  }

  if (index.value !== undefined) {
    checkRange(base, index);
  } else if (!(index.traits & Trait.Specialized) && (type.element.isBlock || type.holdsHandle)) {
    const isVarying = base.variable && isVaryingStorage(base.variable.storage);
    if (!isVarying && !language.allows(VARIABLE_INDICES)) {
      language.require(VARIABLE_INDICES, `a variable index into ${typeName(type)}`, index.position);
    }
  }
  if (isRuntimeArray(type)) unit.implicitArrays.noteIndex(base, index);
  return isBundle(base) ? bundleElement(unit, base, index) : tree.index(base, index);
}

/** `result` is a signed integer type. */
export function length(unit: Unit, base: Expression, result = I32): Expression {
  const { tree, language } = unit;
  const { type } = base;
  if (!isComposite(type) || type.kind === TypeKind.Struct) {
    fail("bad-operands", `${typeName(type)} has no length()`, tree.position);
  }
  const availability = type.kind === TypeKind.Array ? ARRAY_VALUES : `${PACK_420} 310es`;
  language.require(availability, `length() of ${typeName(type)}`, tree.position);

  if (isRuntimeArray(type)) {
    // A buffer reference has no descriptor to tell its size.
    const isBound =
      base.kind === Kind.Member && rootVariable(base)?.storage === StorageClass.StorageBuffer;
    if (!isBound || !unit.implicitArrays.isSizedByBuffer(base)) {
      fail("unsized-array", "this array has no size here", tree.position);
    }
    const operands = [tree.address(base.operands[0]), tree.literal(base.member)];
    const count = tree.operation(Op.ArrayLength, intType(result.width, false), operands);
    count.precision = Precision.High;
    return convert(tree, count, result);
  }
  const count = type.countValue
    ? convert(tree, tree.specialized(type.countValue), result)
    : tree.filled(result, type.count);
  return base.traits & Trait.HasEffects ? tree.sequence([base, count]) : count;
}
