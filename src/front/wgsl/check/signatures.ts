// All of a function's declaration but its body.
import { fail } from "../../../base/diagnostics.js";
import { mapped } from "../../../base/lists.js";
import type { Instruction } from "../../../ir/instruction.js";
import { I32, type Type, TypeKind, U32, VOID } from "../../../ir/types.js";
import { StorageClass } from "../../../spirv/grammar/enums.generated.js";
import { type FunctionDefinition, Precision, Role, Variable } from "../../shared/tree.js";
import type { Checker } from "../state/index.js";
import { Binding, Meaning, type ShaderStage, UserFunction } from "../state/model.js";
import type { Attribute, Field, FunctionDeclaration } from "../syntax/ast.js";
import { ABSTRACT_INT, commonType } from "../types/abstract.js";
import { isRuntimeBuffer } from "../types/buffers.js";
import { isHandleType, typeName } from "../types/index.js";
import { Space, SPACES } from "../types/spaces.js";
import { converted } from "../values/index.js";
import { pipelineConstant } from "../values/sizes.js";
import { checkInterface } from "../values/stage-io.js";
import { checkIo } from "./attribute-values.js";
import { applyFilters, checkAttributes, isPowerOfTwo, Site } from "./attributes.js";
import { checkValue } from "./expressions.js";
import { checkSize, checkType } from "./type-expressions.js";

/** WGSL's limit, and SPIR-V's. */
const MAX_PARAMETERS = 255;

function checkParameter(cx: Checker, { name, type: term, position }: Field): Binding {
  const binding = new Binding(Meaning.Parameter, name, position);
  const type = (binding.type = checkType(cx, term));
  const byValue = (called: string, held: Type): Variable =>
    new Variable(Role.Parameter, called, held, StorageClass.Function, position);
  const byReference = (held: Type, space: Space): Variable =>
    new Variable(Role.Reference, name, cx.types.erased(held), SPACES[space].storage, position);

  if (type.kind === TypeKind.Pointer) {
    const space = (binding.space = cx.types.spaceOf(type));
    if (space > Space.Private) {
      const what = `a parameter that points into '${SPACES[space].name}'`;
      cx.needFeature("unrestricted_pointer_parameters", what, term.position);
    }
    binding.root = binding;
    binding.variable = byReference(type.element, space);
    if (isRuntimeBuffer(type.element)) binding.bufferLength = byValue(`${name}_length`, U32);
    cx.passesPointers = true;
  } else if (isHandleType(type)) {
    binding.variable = byReference(type, Space.Handle);
  } else if (cx.types.isConstructible(type)) {
    binding.variable = byValue(name, type);
  } else {
    const hint = "pass a pointer to it";
    fail("invalid-type", `a parameter cannot be ${typeName(type)}`, term.position, { hint });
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

function checkSubgroupSize(cx: Checker, { args, position }: Attribute): Instruction {
  cx.needExtension("subgroup_size_control", "'@subgroup_size'", position);
  const size = checkSize(cx, args[0], "a subgroup's size");
  if (typeof size === "number" && !isPowerOfTwo(size)) {
    const message = `'@subgroup_size' must be a power of two, not ${size}`;
    cx.refuseValue("invalid-attribute", message, position, cx.phaseOfSize(size));
  }
  return typeof size === "number" ? cx.module.uint(size) : size;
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
      if (name === "subgroup_size") fn.subgroupSize = checkSubgroupSize(cx, attribute);
      else fn.workgroupSize = checkWorkgroupSize(cx, attribute);
    }
  }
  if (fn.stage === "compute" && !fn.workgroupSize) {
    const message = `the compute shader '${own}' needs '@workgroup_size'`;
    cx.attempt(() => fail("invalid-attribute", message, at));
  }
}

function checkEntryPoint(cx: Checker, fn: UserFunction, stage: ShaderStage): void {
  const { parameters, result } = fn.syntax;
  fn.parameterIo = mapped(fn.parameters, ({ type }, i) =>
    checkIo(cx, parameters[i].attributes, type),
  );
  fn.resultIo = result && checkIo(cx, result.attributes, fn.definition.result);
  checkInterface(cx, fn, stage);
}

export function checkSignature(cx: Checker, syntax: FunctionDeclaration): UserFunction {
  const { name, attributes, position, result } = syntax;
  checkAttributes(attributes, Site.Function, "a function");
  if (syntax.parameters.length > MAX_PARAMETERS) {
    fail("limit-exceeded", `a function can have at most ${MAX_PARAMETERS} parameters`, position);
  }
  const parameters = mapped(syntax.parameters, (field) => checkParameter(cx, field));
  const variables = mapped(parameters, ({ variable }) => variable as Variable);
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
  const { stage } = fn;
  if (stage) cx.attempt(() => checkEntryPoint(cx, fn, stage));
  return fn;
}
