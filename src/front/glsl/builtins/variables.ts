// Declares a built-in variable when it is first named, so that a module has only those it uses.
import { fail } from "../../../base/diagnostics.js";
import type { Position } from "../../../base/sources.js";
import { decorate, decorationValue } from "../../../ir/annotations.js";
import { numberOf } from "../../../ir/instruction.js";
import {
  F32,
  Member,
  structOf,
  type Type,
  TypeKind,
  U32,
  vectorOf,
  withoutArrays,
} from "../../../ir/types.js";
import { DEPTH_RANGE } from "../../../ir/varyings.js";
import { BuiltIn, Decoration, Op, StorageClass } from "../../../spirv/grammar/enums.generated.js";
import { type Expression, Precision, Role, Variable } from "../../shared/tree.js";
import { varyingAccess } from "../interface/varyings.js";
import { catalogTable } from "../language/catalog.js";
import { BEFORE_MODERN, SEVERAL_DRAW_BUFFERS, WORKGROUP_STAGES } from "../language/features.js";
import { allOf, type Availability, type Language } from "../language/language.js";
import { typeNamed } from "../language/type-names.js";
import type { ExtensionRows } from "../state/extensions.js";
import { hasGlPrefix } from "../state/names.js";
import type { Unit } from "../state/unit.js";
import { type Binding, expandingBinding, variableBinding } from "../syntax/binding.js";
import { blockRows, declareBuiltInBlock, isBlockDeclared } from "./blocks.js";
import { builtInConstants } from "./constants.js";
import type { VariableRow } from "./row.js";
import { inputGroups, outputGroups, SAMPLES, typeOfRow } from "./variable-table.js";

/** One meaning of a name. A name can have another in each stage. */
interface Candidate {
  readonly availability: Availability;
  readonly declare: (unit: Unit, position: Position, name: string) => Binding;
}

function addVariable(
  unit: Unit,
  name: string,
  type: Type,
  storage: StorageClass,
  position: Position,
): Variable {
  const variable = new Variable(Role.Global, name, type, storage, position);
  variable.precision = type.scalar.kind === TypeKind.Bool ? Precision.None : Precision.High;
  variable.access = varyingAccess(unit, storage);
  unit.implicitArrays.watch(variable);
  unit.globals.push(variable);
  return variable;
}

/** Two names can stand for one built-in, and a module may declare it only once. */
function variableFor(
  unit: Unit,
  [name, type, builtIn]: VariableRow,
  storage: StorageClass,
  position: Position,
): Variable {
  const { stage, globals } = unit;
  const earlier = globals.find(
    (other) => other.storage === storage && decorationValue(other, Decoration.BuiltIn) === builtIn,
  );
  if (earlier) return earlier;
  const variable = addVariable(unit, `gl_${name}`, typeOfRow(unit, type), storage, position);
  decorate(variable, Decoration.BuiltIn, builtIn);
  const isInteger = withoutArrays(variable.type).scalar.kind === TypeKind.Int;
  if (stage === "fragment" && storage === StorageClass.Input && isInteger) {
    decorate(variable, Decoration.Flat);
  }
  if (builtIn === BuiltIn.TessLevelOuter || builtIn === BuiltIn.TessLevelInner) {
    decorate(variable, Decoration.Patch);
  }
  if (stage === "mesh") unit.hooks?.sizeArrays(unit, [variable]);
  return variable;
}

function rowCandidate(
  row: VariableRow,
  storage: StorageClass,
  availability: Availability,
): Candidate {
  const declare: Candidate["declare"] = (unit, position) => {
    const { tree } = unit;
    const variable = variableFor(unit, row, storage, position);
    const view = row[4];
    if (!view) return variableBinding(variable);
    return expandingBinding(() => view(tree, tree.variable(variable)), position);
  };
  return { availability: allOf(availability, row[3] ?? ""), declare };
}

const COLOUR_OUTPUTS = `fragment & gl 110..410 & ${BEFORE_MODERN}`;

export const isColourOutput = (language: Language, name: string): boolean =>
  (name === "gl_FragColor" || name === "gl_FragData") && language.allows(COLOUR_OUTPUTS);

/** `gl_FragColor` and `gl_FragData`, the outputs from location 0 on, or their second sources. */
function colourOutput(type: string, isSecond = false): Candidate {
  const declare: Candidate["declare"] = (unit, position, name) => {
    const other = [...unit.builtIns.keys()].find((each) =>
      (type === "vec4" ? /FragData/ : /FragColor/).test(each),
    );
    if (other) fail("bad-output", `a shader cannot use both ${other} and ${name}`, position);
    const isSingle = type.endsWith("[]") && !unit.language.allows(SEVERAL_DRAW_BUFFERS);
    const variable = addVariable(
      unit,
      name,
      typeOfRow(unit, isSingle ? "vec4[1]" : type),
      StorageClass.Output,
      position,
    );
    decorate(variable, Decoration.Location, 0);
    if (isSecond) decorate(variable, Decoration.Index, 1);
    return variableBinding(variable);
  };
  return {
    availability: allOf(COLOUR_OUTPUTS, isSecond ? "EXT_blend_func_extended" : ""),
    declare,
  };
}

const sampleCount: Candidate["declare"] = (_, position) =>
  fail("unsupported-feature", "neither Vulkan nor WebGPU has gl_NumSamples", position, {
    hint: "pass the number in a uniform",
  });

/** OpenGL's state becomes two specialization constants, whose defaults are OpenGL's. */
const depthRange: Candidate["declare"] = ({ module, tree }, position) => {
  const members = ["near", "far", "diff"].map((name) => new Member(name, F32, position));
  const type = structOf("gl_DepthRangeParameters", members);
  const ends = DEPTH_RANGE.map(({ name, id, value }) => {
    const constant = Object.assign(module.create(Op.SpecConstant, F32, [], position), {
      name,
      value,
    });
    decorate(constant, Decoration.SpecId, id);
    module.specializations.push(constant);
    return constant;
  });
  return expandingBinding(() => {
    const [near, far] = ends.map((end) => tree.specialized(end));
    return tree.construct(type, [near, far, tree.operation(Op.FSub, F32, [far, near])]);
  }, position);
};

const workgroupSize: Candidate["declare"] = ({ tree, stageLayout }, position) =>
  expandingBinding((): Expression => {
    if (!stageLayout.hasWorkgroupSize()) {
      fail(
        "missing-layout",
        "gl_WorkGroupSize is used before local_size is declared",
        tree.position,
      );
    }
    const sizes = stageLayout.workgroupSize();
    const type = vectorOf(U32, 3);
    if (sizes.every(({ op }) => op === Op.Constant))
      return tree.constant(type, sizes.map(numberOf));
    return tree.construct(
      type,
      sizes.map((size) => tree.specialized(size)),
    );
  }, position);

const variableTable = /* @__PURE__ */ catalogTable((rows: ExtensionRows | undefined) => {
  const table = new Map<string, Candidate[]>();
  const add = (name: string, candidate: Candidate): void =>
    void table.set(name, [...(table.get(name) ?? []), candidate]);

  for (const row of blockRows({ rows })) {
    const declare: Candidate["declare"] = (unit, position, name) => {
      if (!isBlockDeclared(unit, row)) declareBuiltInBlock(unit, row, position);
      const message = `'${name}' is not among the members that ${row.name} was declared with`;
      return unit.builtIns.get(name) ?? fail("undeclared-identifier", message, position);
    };
    if (row.instance) add(row.instance, { availability: row.stages, declare });
    for (const [name, , , availability = ""] of row.instance ? [] : row.members) {
      add(name, { availability: allOf(row.stages, availability), declare });
    }
  }
  for (const [groups, storage] of [
    [[...inputGroups(), ...(rows?.inputs ?? [])], StorageClass.Input],
    [[...outputGroups(), ...(rows?.outputs ?? [])], StorageClass.Output],
  ] as const) {
    for (const [availability, rows] of groups) {
      for (const row of rows) add(`gl_${row[0]}`, rowCandidate(row, storage, availability));
    }
  }
  add("gl_FragColor", colourOutput("vec4"));
  add("gl_FragData", colourOutput("vec4[]"));
  add("gl_SecondaryFragColorEXT", colourOutput("vec4", true));
  add("gl_SecondaryFragDataEXT", colourOutput("vec4[1]", true));
  add("gl_NumSamples", { availability: `fragment & ${SAMPLES}`, declare: sampleCount });
  add("gl_DepthRange", { availability: "gl", declare: depthRange });
  add("gl_WorkGroupSize", { availability: WORKGROUP_STAGES, declare: workgroupSize });
  return table;
});

function constantCandidates({ catalog }: Unit, wanted: string): Candidate[] {
  return builtInConstants(catalog)
    .filter(({ name }) => name === wanted)
    .map(({ type, value, availability }) => ({
      availability,
      declare: ({ tree }, position) =>
        expandingBinding(() => tree.constant(typeNamed(type), value), position),
    }));
}

const VULKAN_NAMES = new Map([
  ["gl_VertexID", "gl_VertexIndex"],
  ["gl_InstanceID", "gl_InstanceIndex"],
]);

/** Gives nothing for a name that is no built-in, and fails for one that is not available. */
export function declareBuiltInVariable(
  unit: Unit,
  name: string,
  position: Position,
): Binding | undefined {
  const { builtIns, language, stage, catalog } = unit;
  if (!hasGlPrefix(name)) return undefined;
  const known = builtIns.get(name);
  if (known) return known;
  const variables = variableTable(catalog).get(name);
  const candidates = variables ?? constantCandidates(unit, name);
  let usable = candidates.find(({ availability }) => language.allows(availability));
  if (!usable && catalog.open()) return declareBuiltInVariable(unit, name, position);
  if (candidates.length === 0) return undefined;
  if (!usable) {
    usable = candidates.find((each) => each.availability.includes(stage)) ?? candidates[0];
    const problem = `'${name}' ${language.whyNot(usable.availability)}`;
    const other = language.dialect === "vulkan" && VULKAN_NAMES.get(name);
    const hint = other ? `Vulkan has ${other}` : undefined;
    if (variables || language.isEs) fail("not-available", problem, position, { hint });
    unit.tolerate("not-available", problem, position);
  }
  const binding = usable.declare(unit, position, name);
  builtIns.set(name, binding);
  return binding;
}

export function builtInVariableNames({ language, catalog }: Unit): string[] {
  return [...variableTable(catalog)]
    .filter(([, candidates]) =>
      candidates.some(({ availability }) => language.allows(availability)),
    )
    .map(([name]) => name);
}
