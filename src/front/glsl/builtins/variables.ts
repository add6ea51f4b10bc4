// Declares a built-in variable when it is first named, so that a module has only those it uses.
import { fail } from "../../../base/diagnostics.js";
import { lazy } from "../../../base/lazy.js";
import type { Position } from "../../../base/sources.js";
import { decorate, decorationValue } from "../../../ir/annotations.js";
import { numberOf } from "../../../ir/instruction.js";
import {
  F32,
  matrixOf,
  Member,
  structOf,
  type Type,
  TypeKind,
  U32,
  vectorOf,
  withoutArrays,
} from "../../../ir/types.js";
import { DEPTH_RANGE } from "../../../ir/varyings.js";
import {
  BuiltIn,
  Capability,
  Decoration,
  ExecutionMode,
  Op,
  StorageClass,
} from "../../../spirv/grammar/enums.generated.js";
import { type Expression, Precision, Role, Variable } from "../../shared/tree.js";
import { varyingAccess } from "../interface/varyings.js";
import { BEFORE_MODERN, SEVERAL_DRAW_BUFFERS, WORKGROUP_STAGES } from "../language/features.js";
import { allOf, type Availability, type Language } from "../language/language.js";
import { typeNamed } from "../language/type-names.js";
import { hasGlPrefix } from "../state/names.js";
import type { Unit } from "../state/unit.js";
import { type Binding, expandingBinding, variableBinding } from "../syntax/binding.js";
import { blockRows, declareBuiltInBlock, isBlockDeclared } from "./blocks.js";
import { builtInConstants } from "./constants.js";
import { ballotAsUint64 } from "./subgroups.js";
import { inputGroups, outputGroups, typeOfRow, type VariableRow } from "./variable-table.js";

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
  const { stage, stageLayout, globals } = unit;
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
  if (stage === "mesh" && storage === StorageClass.Output) stageLayout.sizePerVertex(variable);
  if (builtIn === BuiltIn.FragStencilRefEXT)
    stageLayout.addMode(ExecutionMode.StencilRefReplacingEXT);
  if (name.endsWith("ARB") && name.startsWith("SubGroup")) {
    unit.module.capabilities.add(Capability.SubgroupBallotKHR);
  }
  return variable;
}

function rowCandidate(
  row: VariableRow,
  storage: StorageClass,
  availability: Availability,
): Candidate {
  const declare: Candidate["declare"] = (unit, position, name) => {
    const { tree } = unit;
    const variable = variableFor(unit, row, storage, position);
    if (name.endsWith("MaskARB")) {
      return expandingBinding(() => ballotAsUint64(tree, tree.variable(variable)), position);
    }
    if (!name.endsWith("3x4EXT")) return variableBinding(variable);
    const transposed = matrixOf(vectorOf(F32, 4), 3);
    return expandingBinding(
      () => tree.operation(Op.Transpose, transposed, [tree.variable(variable)]),
      position,
    );
  };
  return { availability: allOf(availability, row[3] ?? ""), declare };
}

/** `gl_FragColor` and `gl_FragData`, which are the outputs from location 0 on. */
function colourOutput(type: string): Candidate {
  const declare: Candidate["declare"] = (unit, position, name) => {
    if (unit.builtIns.has("gl_FragColor") || unit.builtIns.has("gl_FragData")) {
      fail("bad-output", "a shader cannot use both gl_FragColor and gl_FragData", position);
    }
    const isSingle = type.endsWith("[]") && !unit.language.allows(SEVERAL_DRAW_BUFFERS);
    const variable = addVariable(
      unit,
      name,
      typeOfRow(unit, isSingle ? "vec4[1]" : type),
      StorageClass.Output,
      position,
    );
    decorate(variable, Decoration.Location, 0);
    return variableBinding(variable);
  };
  return { availability: `fragment & gl 110..410 & ${BEFORE_MODERN}`, declare };
}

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

const variableTable = lazy(() => {
  const table = new Map<string, Candidate[]>();
  const add = (name: string, candidate: Candidate): void =>
    void table.set(name, [...(table.get(name) ?? []), candidate]);

  for (const row of blockRows()) {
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
    [inputGroups(), StorageClass.Input],
    [outputGroups(), StorageClass.Output],
  ] as const) {
    for (const [availability, rows] of groups) {
      for (const row of rows) add(`gl_${row[0]}`, rowCandidate(row, storage, availability));
    }
  }
  add("gl_FragColor", colourOutput("vec4"));
  add("gl_FragData", colourOutput("vec4[]"));
  add("gl_DepthRange", { availability: "gl", declare: depthRange });
  add("gl_WorkGroupSize", { availability: WORKGROUP_STAGES, declare: workgroupSize });
  return table;
});

function constantCandidates(wanted: string): Candidate[] {
  return builtInConstants()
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
  const { builtIns, language, stage } = unit;
  if (!hasGlPrefix(name)) return undefined;
  const known = builtIns.get(name);
  if (known) return known;
  const candidates = variableTable().get(name) ?? constantCandidates(name);
  if (candidates.length === 0) return undefined;
  const usable = candidates.find(({ availability }) => language.allows(availability));
  if (!usable) {
    const { availability } =
      candidates.find((each) => each.availability.includes(stage)) ?? candidates[0];
    const other = language.dialect === "vulkan" && VULKAN_NAMES.get(name);
    fail("not-available", `'${name}' ${language.whyNot(availability)}`, position, {
      hint: other ? `Vulkan has ${other}` : undefined,
    });
  }
  const binding = usable.declare(unit, position, name);
  builtIns.set(name, binding);
  return binding;
}

export function builtInVariableNames(language: Language): string[] {
  return [...variableTable()]
    .filter(([, candidates]) =>
      candidates.some(({ availability }) => language.allows(availability)),
    )
    .map(([name]) => name);
}
