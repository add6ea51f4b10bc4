// The inputs and outputs that are not built-ins: locations and interpolation. Most rules are Vulkan's.
import { Decoration, Op, OperandKind, StorageClass } from "../../grammar/enums.generated.js";
import { hasBuiltInMembers } from "../instructions/types.js";
import { dataTypeOf, isInterfaceStorage } from "../instructions/variables.js";
import { modelBit, Models } from "../models.js";
import { type Decorations, type EntryPoint, findDecoration, type Instruction } from "../module.js";
import { Form, Kind, type Type } from "../type.js";
import { nameOf, reject, rejectInVulkan } from "../violation.js";

const INTERPOLATIONS = [
  Decoration.Flat,
  Decoration.NoPerspective,
  Decoration.Sample,
  Decoration.Centroid,
];
const ALL_COMPONENTS = 0b1111;

/** Some components of each location in a range. */
interface Claim {
  readonly variable: Instruction;
  /** Inputs, outputs, patches and second blend sources each count their locations from 0. */
  readonly space: number;
  readonly start: number;
  readonly end: number;
  readonly components: number;
}

/** Whether a variable has an extra level of array, with an element for each vertex or primitive. */
export function isArrayed(variable: Instruction, model: Models): boolean {
  if (variable.has(Decoration.Patch) || variable.has(Decoration.PerTaskNV)) return false;
  if (variable.type.storage === StorageClass.Output) {
    return (model & (Models.TessControl | Models.Mesh)) !== 0;
  }
  return (model & Models.Primitive) !== 0 || variable.has(Decoration.PerVertexKHR);
}

const valueOf = (list: Decorations, kind: Decoration): number | undefined =>
  findDecoration(list, kind)?.value;

function locationCount(type: Type, variable: Instruction): number {
  let copies = 1;
  for (let array = type; array.isArray; array = array.element) copies *= array.count || 1;
  const element = type.unarrayed;
  if (element.op === Op.TypeStruct) {
    const { declaration, members } = element;
    if (declaration.memberDecorations.some((list) => findDecoration(list, Decoration.Location))) {
      rejectInVulkan(
        variable,
        "Location-04918",
        `members of ${element} cannot have a Location here`,
      );
    }
    element.locations ||= members.reduce((sum, member) => sum + locationCount(member, variable), 0);
    return copies * element.locations;
  }
  if (element.isPointer) return copies;
  if (!(element.kind & Kind.Number)) reject(variable, `an input or output cannot hold ${element}`);
  const isMatrix = element.form === Form.Matrix;
  const column = isMatrix ? element.element : element;
  return copies * (isMatrix ? element.count : 1) * (column.width * column.count > 128 ? 2 : 1);
}

function claim(claims: Claim[], variable: Instruction, type: Type, list: Decorations): void {
  const start = valueOf(list, Decoration.Location) ?? 0;
  const end = start + locationCount(type, variable);
  const isPatch = variable.has(Decoration.Patch) || findDecoration(list, Decoration.Patch);
  const isSecond = variable.decoration(Decoration.Index) === 1;
  const space = variable.type.storage * 4 + (isPatch ? 2 : 0) + (isSecond ? 1 : 0);
  const element = type.unarrayed;
  const count = element.isScalarOrVector(Kind.Number) ? element.count : 4;
  const words = element.width === 64 ? 2 * count : count;
  if (words === 6 && element === type) {
    claims.push({ variable, space, start, end: start + 1, components: ALL_COMPONENTS });
    claims.push({ variable, space, start: start + 1, end, components: 0b11 });
    return;
  }
  const first = valueOf(list, Decoration.Component) ?? 0;
  const components = words >= 4 ? ALL_COMPONENTS : ((1 << words) - 1) << first;
  claims.push({ variable, space, start, end, components });
}

function claimVariable(claims: Claim[], variable: Instruction, model: Models): void {
  const data = dataTypeOf(variable);
  const type = data.isArray && isArrayed(variable, model) ? data.element : data;
  if (variable.has(Decoration.Location)) return claim(claims, variable, type, variable.decorations);
  if (!variable.module.isVulkan) {
    // Text takes a missing location for 0.
    if (!type.declaration.has(Decoration.Block))
      claim(claims, variable, type, variable.decorations);
    return;
  }
  if (!type.declaration.has(Decoration.Block)) {
    rejectInVulkan(variable, "Location-04917", `${variable} needs a Location`);
  }
  type.members.forEach((member, index) => {
    const list = type.declaration.member(index);
    if (valueOf(list, Decoration.Location) === undefined) {
      const message = `${variable} has no Location, so member ${index} of ${type} needs one`;
      rejectInVulkan(variable, "Location-04919", message);
    }
    claim(claims, variable, member, list);
  });
}

function checkOverlaps(claims: Claim[]): void {
  if (claims.length < 2) return;
  claims.sort((a, b) => a.space - b.space || a.start - b.start);
  const holders: (Claim | undefined)[] = [];
  for (const claim of claims) {
    for (let component = 0; component < 4; component++) {
      if (!(claim.components & (1 << component)) || claim.end === claim.start) continue;
      const holder = holders[component];
      if (holder?.space === claim.space && holder.end > claim.start) {
        const { variable, start } = claim;
        const rule = variable.type.storage === StorageClass.Input ? "08721" : "08722";
        const message = `${variable} and ${holder.variable} both use component ${component} of location ${start}`;
        rejectInVulkan(variable, `OpEntryPoint-${rule}`, message);
      }
      holders[component] = claim;
    }
  }
}

function checkInterpolation(variable: Instruction, model: Models): void {
  const isInput = variable.type.storage === StorageClass.Input;
  if (model === (isInput ? Models.Vertex : Models.Fragment)) {
    const kind = INTERPOLATIONS.find((kind) => variable.has(kind));
    if (kind === undefined) return;
    const subject = isInput ? "a vertex input" : "a fragment output";
    const message = `${subject} cannot be ${nameOf(OperandKind.Decoration, kind)}`;
    rejectInVulkan(variable, isInput ? "Flat-06202" : "Flat-06201", message);
  }
  const data = dataTypeOf(variable);
  if (variable.has(Decoration.PerVertexKHR)) {
    if (model === Models.Fragment && data.isArray) return;
    rejectInVulkan(variable, "Input-06778", "PerVertexKHR is for arrays in fragment shaders");
  }
  const isExact =
    data.isScalarOrVector(Kind.Int) || (data.width === 64 && data.form !== Form.Matrix);
  if (isInput && model === Models.Fragment && isExact && !variable.has(Decoration.Flat)) {
    rejectInVulkan(variable, "Flat-04744", "an integer or 64-bit fragment input must be Flat");
  }
}

function checkStage(variable: Instruction, model: Models): void {
  const { hasShaderRules } = variable.module;
  if (hasShaderRules && variable.has(Decoration.Index) && model !== Models.Fragment) {
    reject(variable, "only a fragment shader's output can have an Index");
  }
  const isMeshOutput = model === Models.MeshEXT && variable.type.storage === StorageClass.Output;
  if (isMeshOutput && !dataTypeOf(variable).isArray) {
    reject(variable, "a mesh shader's output must be an array");
  }
}

export function checkVaryings({ variables, model: executionModel, instruction }: EntryPoint): void {
  const { isVulkan, hasShaderRules } = instruction.module;
  const model = modelBit(executionModel);
  const hasLocations =
    model & (Models.Vertex | Models.Primitive | Models.Fragment | Models.MeshEXT);
  const claims: Claim[] = [];
  for (const variable of variables) {
    if (!isInterfaceStorage(variable.type.storage)) continue;
    checkStage(variable, model);
    if (isVulkan) checkInterpolation(variable, model);
    if (variable.has(Decoration.BuiltIn)) continue;
    const struct = dataTypeOf(variable).unarrayed;
    if (!hasBuiltInMembers(struct)) {
      if (hasLocations && hasShaderRules) claimVariable(claims, variable, model);
    } else if (!struct.declaration.has(Decoration.Block)) {
      reject(variable, `${struct} has built-in members, so it must be a Block`);
    }
  }
  checkOverlaps(claims);
}
