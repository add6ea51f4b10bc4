// Finds a place for each of the source's inputs and outputs: in a signature, in a parameter, or
// in a call. Then it sends every access there.

import { unsupported } from "../../../base/diagnostics.js";
import {
  type Annotated,
  decorate,
  decorationValue,
  findAnnotation,
  hasDecoration,
  Note,
} from "../../../ir/annotations.js";
import { Builder } from "../../../ir/builder.js";
import { castTo, typeWithSign } from "../../../ir/emit/casts.js";
import { composed, descend, type Place, redirectAccesses } from "../../../ir/emit/places.js";
import { Instruction, numberOf } from "../../../ir/instruction.js";
import { indicesOf, isPlace, rootOf } from "../../../ir/pointers.js";
import { isRayStage } from "../../../ir/stages.js";
import { Effect } from "../../../ir/traits.js";
import {
  BOOL,
  childCount,
  childType,
  F32,
  isScalarOrVector,
  Type,
  TypeKind,
  vectorOf,
  withoutArrays,
} from "../../../ir/types.js";
import {
  builtInIn,
  isArrayed,
  isVarying,
  locationCount,
  locationOf,
} from "../../../ir/varyings.js";
import { walkModule } from "../../../ir/walk.js";
import {
  BuiltIn,
  Decoration,
  ExecutionMode,
  Op,
  StorageClass,
} from "../../../spirv/grammar/enums.generated.js";
import { builtInName } from "../../../spirv/grammar/grammar.js";
import { intrinsic } from "../../text/intrinsics.js";
import { isInterpolated } from "../../text/passes/varying-parts.js";
import { HlslContext } from "../context.js";
import { computed, nowhere, scattered, storedAt } from "./places.js";
import { modeOf } from "./results.js";
import { declareParameter, type Field, Signature, widen } from "./signature.js";
import { INPUT_FUNCTIONS, RAY_FUNCTIONS, systemValues } from "./system-values.js";

/** Makes the place of a varying or of a part of one. `vertex` is its index in an array of vertices. */
export type Route = (builder: Builder, vertex: readonly Instruction[]) => Place;

/** A variable, or a member of one, with the decorations of all that holds it. */
export interface Part extends Annotated {
  readonly variable: Instruction;
  readonly name: string;
  readonly type: Type;
  readonly isUsed: boolean;
}

/** What a stage decides about its varyings. */
export interface StageRules {
  /** The signature that has a part. None for a system value that is a parameter. */
  readonly signatureOf: (part: Part) => Signature | undefined;
  /** For the built-ins that only this stage has. */
  readonly route?: (part: Part, builtIn: BuiltIn) => Route | undefined;
}

/** Stands for all the members of a variable. */
const WHOLE = -1;
/** No API has more locations. */
const MAX_PARTS = 4096;

export const fieldRoute =
  (signature: Signature, field: Field, type: Type, first = 0): Route =>
  (builder, vertex) => {
    const variable = signature.variable as Instruction;
    const member = builder.module.int(signature.fields.indexOf(field));
    const { kind, count } = variable.type.element;
    if (kind !== TypeKind.Array) return storedAt(builder, type, variable, [member], first);
    // GLSL's arrays of control points are as long as any patch can be.
    if (vertex[0].op === Op.Constant && numberOf(vertex[0]) >= count) return nowhere(builder, type);
    return storedAt(builder, type, variable, [...vertex, member], first);
  };

export const partsRoute =
  (type: Type, parts: readonly Route[]): Route =>
  (builder, vertex) =>
    scattered(
      builder,
      type,
      (i) => parts[i]?.(builder, vertex) ?? nowhere(builder, childType(type, i)),
    );

export class Varyings {
  private readonly routes = new Map<Instruction, Route>();
  private readonly used = new Map<Instruction, Set<number>>();
  private readonly parameters = new Map<string, { field: Field; variable?: Instruction }>();
  readonly all: readonly Instruction[];
  private location = 0;
  private hasWidePoints = false;

  constructor(private readonly context: HlslContext) {
    const { module, entry } = context;
    walkModule(module, (instruction) => {
      const pointer = instruction.operands[0];
      if (pointer?.type.kind !== TypeKind.Pointer || !isVarying(pointer) || isPlace(instruction))
        return;
      const variable = rootOf(pointer);
      const isBlock = this.ownType(variable).kind === TypeKind.Struct;
      const member = isBlock
        ? indicesOf(pointer)[Number(isArrayed(variable, entry.stage))]
        : undefined;
      this.used.set(
        variable,
        (this.used.get(variable) ?? new Set<number>()).add(member ? numberOf(member) : WHOLE),
      );
    });
    this.all = [...new Set([...entry.varyings, ...this.used.keys()])];
    entry.varyings = [];
  }

  /** Without the array of vertices or primitives around it. */
  ownType(variable: Instruction): Type {
    const { element } = variable.type;
    return isArrayed(variable, this.context.entry.stage) ? element.element : element;
  }

  /** Fills the signatures. */
  place(rules: StageRules): void {
    for (const variable of this.all) {
      const { name, annotations, position } = variable;
      const type = this.ownType(variable);
      if (locationCount(type) > MAX_PARTS)
        unsupported("no device has a varying this large", position);
      this.location = 0;
      this.routes.set(
        variable,
        this.route(
          rules,
          { variable, name, type, annotations, isUsed: this.used.has(variable) },
          true,
        ),
      );
    }
  }

  /** A system value that is a parameter. It is declared after the signatures. */
  parameter(field: Field): (builder: Builder, type: Type, first?: number) => Place {
    const parameter = this.parameters.get(field.semantic) ?? { field };
    this.parameters.set(field.semantic, parameter);
    return (builder, type, first) =>
      storedAt(builder, type, parameter.variable as Instruction, [], first);
  }

  /** The signatures have been declared. */
  redirect(): void {
    const { context, routes, parameters } = this;
    const { module, entry } = context;
    for (const each of parameters.values()) each.variable = declareParameter(context, each.field);
    module.globals = module.globals.filter((each) => !routes.has(each));
    if (this.used.size === 0) return;
    redirectAccesses(
      module,
      (variable) => routes.has(variable),
      (builder, variable, path) => {
        const route = routes.get(variable) as Route;
        if (!isArrayed(variable, entry.stage)) return descend(route(builder, []), path);
        const { element } = variable.type;
        if (!hasDecoration(variable, Decoration.PerVertexKHR))
          return descend(
            composed(builder, element, (vertex) => route(builder, [vertex])),
            path,
          );
        context.need(61, "attributes of a triangle's vertices", variable.position);
        return descend(
          scattered(builder, element, (i) => route(builder, [module.uint(i)])),
          path,
        );
      },
      // What is left interpolates, and HLSL does that to a value.
      ({ operands }, place) => void (operands[0] = place.load()),
    );
  }

  private route(rules: StageRules, part: Part, isRoot = false): Route {
    const { variable, type, name, annotations } = part;
    const builtIn = builtInIn(part);
    if (builtIn !== undefined)
      return rules.route?.(part, builtIn) ?? this.builtIn(rules, part, builtIn);
    this.location = locationOf(part) ?? this.location;
    const isWhole =
      isScalarOrVector(type) ||
      (withoutArrays(type).kind !== TypeKind.Struct && this.keepsArrays(part));
    if (isWhole) return this.located(rules, part);
    const inherited = annotations.filter(({ decoration }) => decoration !== Decoration.Location);
    const members = this.used.get(variable);
    const parts = Array.from({ length: childCount(type) }, (_, i) => {
      const member = type.members.at(i);
      const isUsed =
        isRoot && member ? Boolean(members?.has(i) || members?.has(WHOLE)) : part.isUsed;
      const own =
        member?.name && isRoot && type.isBlock
          ? member.name
          : `${name || "varying"}_${member?.name || i}`;
      return this.route(rules, {
        variable,
        name: own,
        type: childType(type, i),
        annotations: [...(member?.annotations ?? []), ...inherited],
        isUsed,
      });
    });
    return partsRoute(type, parts);
  }

  /** Whether an array or a matrix can be one field. */
  private keepsArrays(part: Part): boolean {
    const { stage } = this.context.entry;
    const isShared = this.all.some((each) => hasDecoration(each, Decoration.Component));
    const isPerVertex = hasDecoration(part, Decoration.PerVertexKHR);
    return (
      !isShared &&
      !isPerVertex &&
      !hasDecoration(part, Decoration.Component) &&
      (stage !== "fragment" || part.variable.type.storage === StorageClass.Input)
    );
  }

  private semanticOf({ variable, name, type }: Part, field: Annotated): string {
    const { entry, options, isFromHlsl } = this.context;
    const { storage } = variable.type;
    const location = locationOf(field) as number;
    if (entry.stage === "fragment" && storage === StorageClass.Output) {
      if (location > 7) this.context.refuse(`render target ${location}`, variable.position);
      return `SV_Target${location + (decorationValue(field, Decoration.Index) ?? 0)}`;
    }
    const chosen = (!isInterpolated(entry.stage, storage) && options.hlslSemantics) || {};
    const key = [name, String(location)].find((each) => Object.hasOwn(chosen, each));
    if (key !== undefined) return chosen[key];
    if (!isFromHlsl) return `TEXCOORD${location}`;
    const own = type === this.ownType(variable) && findAnnotation(variable, Note.Semantic);
    return own ? String(own.operands[0]) : `LOCATION${location}`;
  }

  private located(rules: StageRules, part: Part): Route {
    const { context, location } = this;
    const { variable, type, name, annotations, isUsed } = part;
    if (withoutArrays(type).scalar.width === 64)
      context.refuse("inputs or outputs of 64 bits", variable.position);
    this.location += locationCount(type);
    const placed = { annotations };
    decorate(placed, Decoration.Location, location);
    const semantic = this.semanticOf(part, placed);
    const signature =
      rules.signatureOf(part) ??
      context.refuse("such input or output in this stage", variable.position);
    const field = signature.add({
      ...placed,
      semantic,
      rank: location,
      name: name || `location${location}`,
      type,
      source: variable,
      isUsed,
    });
    const first = decorationValue(part, Decoration.Component) ?? 0;
    if (first > 0) widen(field);
    const route = fieldRoute(signature, field, type, first);
    if (!hasDecoration(part, Decoration.PerVertexKHR)) return route;
    return (builder, vertex) =>
      computed(builder, type, () =>
        intrinsic(builder, "GetAttributeAtVertex", type, [route(builder, []).load(), ...vertex]),
      );
  }

  private builtIn(rules: StageRules, part: Part, builtIn: BuiltIn): Route {
    const { context } = this;
    const { stage } = context.entry;
    const { variable, type, name, isUsed } = part;
    const { position } = variable;
    const call = (isRayStage(stage) && RAY_FUNCTIONS[builtIn]) || INPUT_FUNCTIONS[builtIn];
    // After early tests a depth has no effect, and Direct3D refuses one.
    const isMoot =
      builtIn === BuiltIn.FragDepth &&
      modeOf(context.entry.modes, ExecutionMode.EarlyFragmentTests);
    if (!isUsed || isMoot) return (builder) => nowhere(builder, type);
    if (call) {
      context.need(60, `built-in like '${name || builtInName(builtIn)}'`, position);
      // The distance of a ray changes with each hit.
      const effect = builtIn === BuiltIn.RayTmaxKHR || type === BOOL ? Effect.Reads : Effect.Pure;
      return (builder) =>
        computed(builder, type, () =>
          castTo(builder, intrinsic(builder, call, typeWithSign(type, false), [], effect), type),
        );
    }
    if (builtIn === BuiltIn.PointSize && !context.hasVulkanAttributes)
      return (builder) =>
        computed(
          builder,
          type,
          () => builder.module.filled(type, 1),
          (size) => this.checkPointSize(builder, size),
        );

    const value = systemValues().get(builtIn);
    const what = `built-in like '${name || builtInName(builtIn)}' in a ${stage} shader`;
    if (!value || isRayStage(stage)) return context.refuse(what, position);
    context.need(value.model, what, position);
    const isOwnName = name !== "" && !name.startsWith("gl_") && name !== variable.type.element.name;
    const field = {
      ...value,
      rank: value.rank ?? 0,
      name: isOwnName ? name : value.name,
      source: variable,
      isUsed,
      annotations: part.annotations,
    };
    const isGenerated =
      builtIn === BuiltIn.SampleMask && variable.type.storage === StorageClass.Input;
    const signature = value.rank === undefined || isGenerated ? undefined : rules.signatureOf(part);
    if (builtIn === BuiltIn.FragDepth)
      field.semantic += depthPromise(context, this.isRead(BuiltIn.FragCoord));
    if (signature && value.type === F32 && type.kind === TypeKind.Array)
      return distances(signature, field, type);

    // A sample mask is an array, of which 32 samples need one element.
    const own = type.kind === TypeKind.Array ? type.element : type;
    const placeIn = signature ? undefined : this.parameter(field);
    let route: Route = signature
      ? fieldRoute(signature, signature.add(field), own)
      : (builder) => placeIn?.(builder, own) as Place;
    if (builtIn === BuiltIn.PointSize) {
      const stored = route;
      route = (builder, vertex) => {
        const place = stored(builder, vertex);
        return {
          ...place,
          store: (size) => (this.checkPointSize(builder, size), place.store(size)),
        };
      };
    }
    return own === type ? route : partsRoute(type, [route]);
  }

  isRead(builtIn: BuiltIn): boolean {
    return [...this.used.keys()].some((variable) => builtInIn(variable) === builtIn);
  }

  private checkPointSize({ position }: Builder, { op, value }: Instruction): void {
    const { diagnostics, isFromHlsl } = this.context;
    if ((op === Op.Constant && value === 1) || isFromHlsl || this.hasWidePoints) return;
    this.hasWidePoints = true;
    diagnostics.inexact(
      "point-size",
      "Direct3D draws every point one pixel wide, whatever its size",
      position,
    );
  }
}

const DEPTH_PROMISES: Partial<Record<ExecutionMode, string>> = {
  [ExecutionMode.DepthGreater]: "GreaterEqual",
  [ExecutionMode.DepthLess]: "LessEqual",
};

/** Direct3D takes the promise only with a position at the centroid, which is not the one that a shader reads. */
export function depthPromise({ entry }: HlslContext, readsPosition: boolean): string {
  return (
    (!readsPosition && entry.modes.map(({ mode }) => DEPTH_PROMISES[mode]).find(Boolean)) || ""
  );
}

/** Clip and cull distances go four to a field. */
function distances(signature: Signature, field: Field, array: Type): Route {
  const routes: Route[] = [];
  for (let first = 0; first < array.count; first += 4) {
    const row = first / 4;
    const type = vectorOf(F32, Math.min(array.count - first, 4));
    const added = signature.add({
      ...field,
      type,
      semantic: field.semantic + row,
      name: field.name + (row || ""),
      rank: field.rank + row / 4,
    });
    for (let i = 0; i < type.count; i++) routes.push(fieldRoute(signature, added, F32, i));
  }
  return partsRoute(array, routes);
}
