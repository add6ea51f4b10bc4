// How the functions of rays become instructions: objects are passed by pointer, and so are the
// variables that GLSL names by their locations.
import { fail } from "../../../base/diagnostics.js";
import { decorationValue } from "../../../ir/annotations.js";
import { BOOL, VOID } from "../../../ir/types.js";
import { Decoration, type Op, StorageClass } from "../../../spirv/grammar/enums.generated.js";
import type { TreeBuilder } from "../../shared/tree-builder.js";
import { type Expression, Role, Variable } from "../../shared/tree.js";
import { storeOutput } from "../builtins/call.js";
import type { Build } from "../builtins/row.js";
import { isObject } from "../declarations/declarators.js";
import type { Unit } from "../state/unit.js";

/** Origin, least distance, direction and greatest distance. */
export const RAY = "vec3, float, vec3, float";
/** The scene, the flags, the mask, two numbers for the hit group, and the miss shader. */
export const TRACE = `accelerationStructureEXT, uint, uint, uint, uint, uint, ${RAY}`;

export const HIT_STAGES = "intersection any-hit closest-hit";
export const TRACING_STAGES = "ray-generation closest-hit miss";

export type Located = readonly [qualifier: string, ...StorageClass[]];

export const PAYLOAD: Located = [
  "rayPayloadEXT",
  StorageClass.RayPayloadKHR,
  StorageClass.IncomingRayPayloadKHR,
];
export const CALLABLE_DATA: Located = [
  "callableDataEXT",
  StorageClass.CallableDataKHR,
  StorageClass.IncomingCallableDataKHR,
];

export function findLocated(
  { globals }: Unit,
  { value }: Expression,
  [, ...storages]: Located,
): Variable | undefined {
  if (value === undefined) return undefined;
  return globals.find(
    (each) =>
      storages.includes(each.storage) && decorationValue(each, Decoration.Location) === value,
  );
}

/** A pointer to the variable with this location, which may be declared further down. */
function located(unit: Unit, location: Expression, variable: Located): Expression {
  const { tree } = unit;
  const { position } = location;
  const use = tree.variable(new Variable(Role.Global, "", VOID, variable[1], position));
  unit.deferred.push(() => {
    use.detail =
      findLocated(unit, location, variable) ??
      fail("bad-argument", `no ${variable[0]} variable has this location`, position);
  });
  return tree.address(use);
}

function operandOf(tree: TreeBuilder, argument: Expression): Expression {
  const { type, value, position } = argument;
  if (isObject(type)) return tree.address(argument);
  if (type !== BOOL) return argument;
  // It chooses the candidate intersection or the committed one.
  return value === undefined
    ? fail("not-constant", "this must be true or false", position)
    : tree.int(Number(value));
}

/** With `variable`, the last argument is a location. SPIR-V has `hints` more operands after that. */
export function rayCall(op: Op, variable?: Located, hints = 0): Build {
  return ({ unit, tree, result, args }) => {
    const operands = (variable ? args.slice(0, -1) : args).map((each) => operandOf(tree, each));
    if (variable)
      operands.splice(operands.length - hints, 0, located(unit, args[args.length - 1], variable));
    return tree.operation(op, result, operands);
  };
}

/** The last argument takes the instruction's result, which is an array. */
export function rayCallWithOutput(op: Op): Build {
  return (site) => {
    const { tree, args } = site;
    const output = args[args.length - 1];
    const value = rayCall(op)({ ...site, args: args.slice(0, -1), result: output.type });
    return tree.discarded([storeOutput(site, output, value)]);
  };
}
