// Takes the user's entry function, and leaves the one that Vulkan starts, with its modes and
// varyings. HLSL passes a stage's data as parameters and results, and SPIR-V through variables, so
// the new function initializes statics, reads the inputs, calls the user's and writes the outputs.

import { fail } from "../../../base/diagnostics.js";
import { NOWHERE } from "../../../base/sources.js";
import type { Stage } from "../../../base/stage.js";
import { didYouMean } from "../../../base/suggest.js";
import { type Instruction, numberOf } from "../../../ir/instruction.js";
import { U32, VOID } from "../../../ir/types.js";
import {
  BuiltIn,
  Capability,
  Decoration,
  ExecutionMode,
  MemorySemantics,
  Op,
  Scope,
  StorageClass,
} from "../../../spirv/grammar/enums.generated.js";
import { compare, EQUAL } from "../../shared/operators.js";
import { Passing } from "../../shared/signatures.js";
import { type FunctionDefinition, Precision, type Statement } from "../../shared/tree.js";
import { attributeCount, attributeInteger, attributeText } from "../check/attributes.js";
import { barrier } from "../intrinsics/memory.js";
import type { Context } from "../state/context.js";
import { type CheckedEntry, WORKGROUP_STAGES } from "../state/stage.js";
import type { HlslType } from "../state/types.js";
import type { UserFunction } from "../state/user-function.js";
import { type Direction, OUTPUT } from "../state/varyings.js";
import { type Attribute, type Declarator, findAttribute } from "../syntax/ast.js";
import {
  addAttributeModes,
  addClipPlanes,
  addDerivativeMode,
  checkWaveSize,
  requiredAttribute,
  workgroupSizeOf,
} from "./attributes.js";
import { checkTopology } from "./mesh.js";
import { EntryCall } from "./parameters.js";
import type { EntryChoice } from "./selection.js";

const canStart = ({ syntax, self }: UserFunction): boolean => syntax.body !== undefined && !self;

function findEntryFunction(c: Context, name: string, position = NOWHERE): UserFunction {
  const matches = c.userFunctions.filter((fn) => fn.name === name && canStart(fn));
  const outermost =
    matches.length > 1 ? matches.filter((fn) => fn.scope === c.globalScope) : matches;
  const [fn, other] = outermost.length > 0 ? outermost : matches;
  if (other)
    fail("bad-entry-point", `the entry point '${name}' is overloaded`, other.syntax.position);
  if (fn) return fn;
  const advice = position === NOWHERE ? "name it with the entryPoint option" : undefined;
  const hint =
    didYouMean(
      name,
      c.userFunctions.filter(canStart).map((each) => each.name),
    ) ?? advice;
  return fail("missing-entry-point", `there is no function '${name}'`, position, { hint });
}

const holdsFactors = (declarator: Declarator | undefined, type: HlslType): boolean =>
  /^SV_(?:Inside)?TessFactor/i.test(declarator?.semantic ?? "") ||
  type.fields.some((field) => holdsFactors(field.declarator, field.type));

const givesFactors = ({ syntax, result, parameters, passing }: UserFunction): boolean =>
  holdsFactors(syntax.head, result) ||
  parameters.some(
    (type, i) => passing[i] !== Passing.In && holdsFactors(syntax.parameters[i], type),
  );

function patchConstantFunction(c: Context, attribute: Attribute): UserFunction {
  const name = attributeText(attribute);
  if (name.includes("::") && !c.userFunctions.some((fn) => fn.name === name)) {
    const message = "as in DXC, a patch constant function is named without its namespace";
    fail("invalid-attribute", message, attribute.position);
  }
  // Of several overloads, DXC takes the last that gives tessellation factors.
  const fits = (fn: UserFunction): boolean => fn.name === name && canStart(fn) && givesFactors(fn);
  return c.userFunctions.filter(fits).at(-1) ?? findEntryFunction(c, name, attribute.position);
}

/** Every control point runs the entry point. Then the first runs the patch constant function. */
function callHull(c: Context, fn: UserFunction): void {
  const { tree, stage } = c;
  const count = attributeInteger(c, requiredAttribute(c, fn, "outputcontrolpoints"));
  const constants = patchConstantFunction(c, requiredAttribute(c, fn, "patchconstantfunc"));
  if (count < 1 || count > 32) c.fail("invalid-attribute", "a patch has 1 to 32 control points");
  stage.addMode(ExecutionMode.OutputVertices, (stage.controlPoints = count));
  const vertex = stage.input(BuiltIn.InvocationId, U32, "controlPoint");
  const points = new EntryCall(c, fn, { storage: StorageClass.Output, count }, vertex).run();
  c.evaluate(barrier(c, Scope.Invocation, MemorySemantics.Relaxed, true));
  stage.varyings.shareInputs();
  const output: Direction = { storage: StorageClass.Output, decoration: Decoration.Patch };
  const isFirst = compare(tree, EQUAL, vertex, tree.uint(0));
  c.onlyIf(isFirst, () => new EntryCall(c, constants, output, undefined, points).run());
}

function addStageModes(c: Context, fn: UserFunction): void {
  const { stage } = c;
  addAttributeModes(c, fn);
  if (stage.stage === "fragment") stage.addMode(ExecutionMode.OriginUpperLeft);
  if (stage.stage === "tess-evaluation") requiredAttribute(c, fn, "domain");
  if (stage.stage !== "geometry") return;
  const instances = findAttribute(fn.syntax.head.attributes, "instance");
  stage.addMode(
    ExecutionMode.OutputVertices,
    attributeCount(c, requiredAttribute(c, fn, "maxvertexcount")),
  );
  stage.addMode(ExecutionMode.Invocations, instances ? attributeCount(c, instances) : 1);
}

/** The modes that a stage's parameters must have given it. */
const NEEDED: Partial<
  Record<Stage, readonly (readonly [what: string, ...modes: ExecutionMode[]])[]>
> = {
  geometry: [
    [
      "a primitive, such as 'triangle Vertex input[3]'",
      ExecutionMode.InputPoints,
      ExecutionMode.InputLines,
      ExecutionMode.Triangles,
      ExecutionMode.InputLinesAdjacency,
      ExecutionMode.InputTrianglesAdjacency,
    ],
  ],
  mesh: [
    ["'out vertices'", ExecutionMode.OutputVertices],
    ["'out indices'", ExecutionMode.OutputPrimitivesEXT],
  ],
};

function finishModes(c: Context, size: Instruction[] | undefined): void {
  const { stage } = c;
  for (const [what, ...modes] of NEEDED[stage.stage] ?? []) {
    if (!stage.modes.some(({ mode }) => modes.includes(mode)))
      c.fail("bad-entry-point", `a ${stage.stage} shader needs a parameter for ${what}`);
  }

  if (stage.stage === "geometry" && stage.streams.length === 0)
    stage.addMode(ExecutionMode.OutputPoints);
  if (size && (stage.usesDerivatives || stage.usesQuads)) addDerivativeMode(c, size.map(numberOf));
  if (stage.usesVendorRays) c.module.capabilities.add(Capability.RayTracingNV);
}

/** The inputs that make a shader run for something other than a pixel. */
const INTERLOCKS: readonly (readonly [BuiltIn, ExecutionMode])[] = [
  [BuiltIn.SampleId, ExecutionMode.SampleInterlockOrderedEXT],
  [BuiltIn.ShadingRateKHR, ExecutionMode.ShadingRateInterlockOrderedEXT],
];

/** Accesses to rasterizer ordered views are kept in order by one lock around the whole shader. */
function lock(c: Context, body: Statement[]): void {
  const isOrdered = c.resources.descriptors.some(({ type }) => type.object?.isOrdered);
  if (!isOrdered || c.stage.stage !== "fragment") return;
  const finer = INTERLOCKS.find(([builtIn]) => c.stage.varyings.has(builtIn));
  c.stage.addMode(finer?.[1] ?? ExecutionMode.PixelInterlockOrderedEXT);
  const statement = (op: Op): Statement[] =>
    c.into([], () => c.evaluate(c.tree.operation(op, VOID, [])));
  body.unshift(...statement(Op.BeginInvocationInterlockEXT));
  body.push(...statement(Op.EndInvocationInterlockEXT));
}

function buildEntryPoint(c: Context, fn: UserFunction): CheckedEntry {
  const state = c.stage;
  const { stage, varyings, modes } = state;
  const { name } = fn;
  const { position } = fn.syntax;
  c.tree.position = position;
  // The wrapper takes the name.
  fn.identifier = `${name}Body`;
  addStageModes(c, fn);
  const body = c.into([], () => {
    if (stage === "tess-control") callHull(c, fn);
    else new EntryCall(c, fn, OUTPUT).run();
    c.tree.position = position;
    addClipPlanes(c, fn);
  });
  const workgroupSize = WORKGROUP_STAGES.includes(stage) ? workgroupSizeOf(c, fn) : undefined;
  finishModes(c, workgroupSize);
  checkWaveSize(c, fn);
  if (stage === "mesh") checkTopology(c, fn.syntax.head.attributes);
  const definition: FunctionDefinition = {
    name,
    result: VOID,
    precision: Precision.None,
    isPrecise: false,
    parameters: [],
    body,
    position,
    control: 0,
  };

  c.definitions.push(definition);
  return { name, stage, definition, modes, workgroupSize, varyings: varyings.all.slice(), state };
}

export function buildEntryPoints(c: Context, choices: readonly EntryChoice[]): CheckedEntry[] {
  const initial = c.stage;
  const entries = choices.map(({ name, stage }) => {
    if (choices.length > 1) c.stage = initial.fork(stage);
    return buildEntryPoint(c, findEntryFunction(c, name));
  });
  // Checking an entry point can add to the prologue, for a template's static members.
  for (const { definition, state } of entries) {
    c.stage = state;
    definition.body = [...c.prologue, ...definition.body];
    lock(c, definition.body);
  }
  return entries;
}
