// The inputs and outputs that are arrays with an element for each vertex. The stage's layout sizes them.

import { fail } from "../../../base/diagnostics.js";
import { decorationValue } from "../../../ir/annotations.js";
import { isRuntimeArray } from "../../../ir/types.js";
import { BuiltIn, Decoration, StorageClass } from "../../../spirv/grammar/enums.generated.js";
import { Expression, Kind, Variable } from "../../shared/tree.js";
import type { Availability } from "../language/language.js";
import { isPerVertex } from "../state/shader.js";
import { StageLayout } from "../state/stage-layout.js";
import { Unit } from "../state/unit.js";
import type { Family } from "./family.js";

/** For some stages: how many elements such an array has, once that is known. */
export type ArraySizeRow = readonly [
  stages: Availability,
  size: (layout: StageLayout, variable: Variable) => number | undefined,
];

function resize(unit: Unit, variable: Variable, count: number): void {
  const { module, stage, implicitArrays } = unit;
  const { type, name, position } = variable;
  if (isRuntimeArray(type)) {
    implicitArrays.resize(variable, module.arrayOf(type.element, Math.max(count, 1)), position);
  } else if (type.count !== Math.max(count, 1) && (stage !== "fragment" || type.count > count)) {
    fail("bad-array-size", `'${name}' must have ${count} elements in this stage`, position);
  }
}

function checkOwnVertex({ kind, operands: [base, index] }: Expression, unit: Unit): void {
  const { variable } = base;
  if (kind !== Kind.Index || base.kind !== Kind.Variable) return;
  if (variable?.storage !== StorageClass.Output || !isPerVertex(unit, variable)) return;
  const builtIn = index.variable && decorationValue(index.variable, Decoration.BuiltIn);
  if (builtIn === BuiltIn.InvocationId) return;
  const message = "a tessellation control shader may write only the vertex at gl_InvocationID";
  fail("not-assignable", message, index.position);
}

export const vertexArrays = (rows: readonly ArraySizeRow[]): Family => ({
  sizeArrays(unit, variables) {
    const size = rows.find(([stages]) => unit.language.allows(stages))?.[1];
    for (const variable of variables) {
      const count = isPerVertex(unit, variable) ? size?.(unit.stageLayout, variable) : undefined;
      if (count !== undefined) resize(unit, variable, count);
    }
  },
  written(unit, place) {
    if (unit.stage === "tess-control") checkOwnVertex(place, unit);
  },
});
