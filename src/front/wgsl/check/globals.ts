// Declarations at module scope. Of a function, this checks all but the body.
import { fail } from "../../../base/diagnostics.js";
import type { Instruction } from "../../../ir/instruction.js";
import type { MemberWishes } from "../../../ir/layout.js";
import { I32, Member, structOf, type Type, TypeKind, U32, VOID } from "../../../ir/types.js";
import { StorageClass } from "../../../spirv/grammar/enums.generated.js";
import { type FunctionDefinition, Precision, Role, Variable } from "../../shared/tree.js";
import {
  type Attribute,
  type Declaration,
  type Field,
  type FunctionDeclaration,
  type StructDeclaration,
  Syntax,
} from "../syntax/ast.js";
import { ABSTRACT_INT, commonType } from "../types/abstract.js";
import { isRuntimeBuffer } from "../types/buffers.js";
import { Holds, typeName } from "../types/index.js";
import { Space, SPACES } from "../types/spaces.js";
import {
  applyFilters,
  attributeNamed,
  checkAttributes,
  integerArgument,
  Site,
} from "./attributes.js";
import type { Checker } from "./checker.js";
import { concretized, converted } from "./conversions.js";
import { checkValue } from "./expressions.js";
import { Binding, Meaning, type ShaderStage, UserFunction } from "./model.js";
import { checkOverride, pipelineConstant } from "./overrides.js";
import { checkInterface, checkIo, checkStructIo } from "./stage-io.js";
import { checkExtent, checkType } from "./type-expressions.js";
import { checkConst, checkGlobalVar, isHandleType } from "./values.js";

/** SPIR-V's limits, which are at least WGSL's. */
const MAX_MEMBERS = 16383;
const MAX_PARAMETERS = 255;

export function checkGlobal(cx: Checker, binding: Binding): void {
  const syntax = binding.declaration as Declaration;
  switch (syntax.kind) {
    case Syntax.Alias:
    case Syntax.Struct:
      binding.type =
        syntax.kind === Syntax.Alias ? checkType(cx, syntax.type) : checkStruct(cx, syntax);
      binding.meaning = Meaning.Type;
      return;
    case Syntax.Function:
      binding.fn = checkSignature(cx, syntax);
      binding.meaning = Meaning.Function;
      return;
    case Syntax.Override:
      return checkOverride(cx, binding, syntax);
    case Syntax.Var:
      return checkGlobalVar(cx, binding, syntax);
    default:
      return checkConst(cx, binding, syntax);
  }
}

const isPowerOfTwo = (value: number): boolean => (value & (value - 1)) === 0;

function checkWishes(cx: Checker, { attributes }: Field, type: Type): MemberWishes | undefined {
  const align = attributeNamed(attributes, "align");
  const size = attributeNamed(attributes, "size");
  if (!align && !size) return undefined;
  const natural = cx.types.placed(type);
  if (size && cx.types.holds(type) & Holds.RuntimeArray) {
    fail(
      "invalid-attribute",
      "'@size' cannot be applied to an array without a size",
      size.position,
    );
  }
  const alignment = align && integerArgument(cx, align, 1);
  if (alignment && !(isPowerOfTwo(alignment) && alignment >= natural.alignment)) {
    const message = `'@align' of ${typeName(type)} must be a power of two and at least ${natural.alignment}, not ${alignment}`;
    fail("invalid-attribute", message, align.position);
  }
  return { alignment, size: size && integerArgument(cx, size, natural.size) };
}

function checkMember(cx: Checker, field: Field, isLast: boolean): Member {
  const { name, attributes, position } = field;
  checkAttributes(attributes, Site.Member, "a struct's member");
  const type = checkType(cx, field.type);
  const holds = cx.types.holds(type);
  if (holds & (Holds.Opaque | Holds.Buffer | Holds.OverrideArray)) {
    fail("invalid-type", `a struct cannot hold ${typeName(type)}`, field.type.position);
  }
  if (holds & Holds.RuntimeArray && !(isLast && type.kind === TypeKind.Array)) {
    const message = "an array without a size can only be the last member of an outermost struct";
    fail("invalid-type", message, position);
  }
  const member = new Member(name, type, position);
  if (attributes.length === 0) return member;
  const wishes = checkWishes(cx, field, type);
  const io = checkIo(cx, attributes, type);
  if (wishes) cx.types.wishes.set(member, wishes);
  if (io) cx.memberIo.set(member, io);
  return member;
}

function checkStruct(cx: Checker, { name, members: fields, position }: StructDeclaration): Type {
  if (fields.length > MAX_MEMBERS) {
    fail("limit-exceeded", `a struct can have at most ${MAX_MEMBERS} members`, position);
  }
  const seen = new Map<string, Field>();
  const members = fields.map((field, i) => {
    const first = seen.get(field.name);
    if (first) cx.redeclared(field, first);
    seen.set(field.name, field);
    return checkMember(cx, field, i === fields.length - 1);
  });
  checkStructIo(cx, members);
  return checkExtent(cx, structOf(name, members), position);
}

function checkParameter(cx: Checker, { name, type: term, position }: Field): Binding {
  const binding = new Binding(Meaning.Parameter, name, position);
  const type = (binding.type = checkType(cx, term));
  if (type.kind === TypeKind.Pointer) {
    binding.space = cx.types.spaceOf(type);
    binding.root = binding;
    const { name: space, storage } = SPACES[binding.space];
    if (binding.space > Space.Private) {
      cx.needFeature(
        "unrestricted_pointer_parameters",
        `a parameter that points into '${space}'`,
        term.position,
      );
    }
    binding.variable = new Variable(
      Role.Reference,
      name,
      cx.types.erased(type.element),
      storage,
      position,
    );
    if (isRuntimeBuffer(type.element)) {
      binding.bufferLength = new Variable(
        Role.Parameter,
        `${name}_length`,
        U32,
        StorageClass.Function,
        position,
      );
    }
    cx.passesPointers = true;
  } else if (isHandleType(type)) {
    binding.variable = new Variable(
      Role.Reference,
      name,
      cx.types.erased(type),
      StorageClass.UniformConstant,
      position,
    );
  } else if (cx.types.isConstructible(type)) {
    binding.variable = new Variable(Role.Parameter, name, type, StorageClass.Function, position);
  } else {
    fail("invalid-type", `a parameter cannot be ${typeName(type)}`, term.position, {
      hint: "pass a pointer to it",
    });
  }
  return binding;
}

function checkResult(cx: Checker, result: Field | undefined): Type {
  if (!result) return VOID;
  const type = checkType(cx, result.type);
  if (cx.types.isConstructible(type)) return type;
  return fail("invalid-type", `a function cannot return ${typeName(type)}`, result.position);
}

function checkWorkgroupSize(cx: Checker, { args, position }: Attribute): Instruction[] {
  const sizes = args.map((arg) => checkValue(cx, arg));
  let common: Type | undefined = ABSTRACT_INT;
  for (const { type } of sizes) common &&= commonType(common, type);
  const type = common === ABSTRACT_INT ? I32 : common;
  if (type !== I32 && type !== U32) {
    fail(
      "type-mismatch",
      "the arguments of '@workgroup_size' must all be i32 or all be u32",
      position,
    );
  }
  return [0, 1, 2].map((axis) => {
    const size = sizes[axis]
      ? pipelineConstant(cx, converted(cx, sizes[axis], type), "a workgroup's size")
      : 1;
    return typeof size === "number" ? cx.module.uint(size) : size;
  });
}

/** The host sets a pipeline's subgroup size, so the attribute is only checked. */
function checkSubgroupSize(cx: Checker, { args, position }: Attribute): void {
  cx.needExtension("subgroup_size_control", "'@subgroup_size'", position);
  const operand = concretized(cx, checkValue(cx, args[0]));
  if (operand.type.kind !== TypeKind.Int) {
    fail(
      "type-mismatch",
      `'@subgroup_size' must be i32 or u32, not ${typeName(operand.type)}`,
      position,
    );
  }
  const size = pipelineConstant(cx, operand, "a subgroup's size");
  if (typeof size === "number" && !isPowerOfTwo(size)) {
    fail("invalid-attribute", `'@subgroup_size' must be a power of two, not ${size}`, position);
  }
  const message = "the output does not keep '@subgroup_size'";
  const hint = "ask for this size when the pipeline is made";
  cx.diagnostics.warning("dropped-attribute", message, position, { hint });
}

const isStage = (name: string): name is ShaderStage =>
  name === "vertex" || name === "fragment" || name === "compute";

function checkFunctionAttributes(cx: Checker, fn: UserFunction): void {
  const { name: own, attributes, position: at } = fn.syntax;
  for (const { name, position } of attributes) {
    if (!isStage(name)) continue;
    if (fn.stage) fail("invalid-attribute", `'${own}' is a ${fn.stage} shader already`, position);
    fn.stage = name;
  }
  for (const attribute of attributes) {
    const { name, position } = attribute;
    if (name === "must_use") {
      if (!fn.syntax.result)
        fail("invalid-attribute", "'@must_use' needs a function with a result", position);
      fn.mustUse = true;
    } else if (name === "workgroup_size" || name === "subgroup_size") {
      if (fn.stage !== "compute")
        fail("invalid-attribute", `'@${name}' is only for '@compute' functions`, position);
      if (name === "subgroup_size") checkSubgroupSize(cx, attribute);
      else fn.workgroupSize = checkWorkgroupSize(cx, attribute);
    }
  }
  if (fn.stage === "compute" && !fn.workgroupSize) {
    const message = `the compute shader '${own}' needs '@workgroup_size'`;
    cx.attempt(() => fail("invalid-attribute", message, at));
  }
}

function checkSignature(cx: Checker, syntax: FunctionDeclaration): UserFunction {
  const { name, attributes, position, result } = syntax;
  checkAttributes(attributes, Site.Function, "a function");
  if (syntax.parameters.length > MAX_PARAMETERS) {
    fail("limit-exceeded", `a function can have at most ${MAX_PARAMETERS} parameters`, position);
  }
  const parameters = syntax.parameters.map((field) => checkParameter(cx, field));
  const variables = parameters.map(({ variable }) => variable as Variable);
  for (const { bufferLength } of parameters) if (bufferLength) variables.push(bufferLength);
  const definition: FunctionDefinition = {
    name,
    result: checkResult(cx, result),
    precision: Precision.None,
    isPrecise: false,
    parameters: variables,
    body: [],
    position,
    control: 0,
  };
  const fn = new UserFunction(
    syntax,
    definition,
    parameters,
    applyFilters(cx, cx.moduleSeverities, attributes),
  );
  checkFunctionAttributes(cx, fn);

  const site = fn.stage ? Site.Interface : Site.Nowhere;
  const owner = fn.stage
    ? "a parameter or a result"
    : "a function's parameter or result, unless it is an entry point";
  for (const field of syntax.parameters) checkAttributes(field.attributes, site, owner);
  if (result) checkAttributes(result.attributes, site, owner);
  if (!fn.stage) return fn;
  cx.attempt(() => checkInterface(cx, fn, fn.stage as ShaderStage));
  return fn;
}
