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
import { composed, descend, redirectAccesses } from "../../../ir/emit/places.js";
import { Instruction, numberOf } from "../../../ir/instruction.js";
import { indicesOf, isPlace, rootOf } from "../../../ir/pointers.js";
import {
  childCount,
  childType,
  isScalarOrVector,
  Type,
  TypeKind,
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
import { BuiltIn, Decoration, StorageClass } from "../../../spirv/grammar/enums.generated.js";
import { intrinsic } from "../../text/intrinsics.js";
import { isInterpolated } from "../../text/passes/varying-parts.js";
import { HlslContext } from "../context.js";
import { BuiltIns } from "./built-ins.js";
import { computed, scattered, storedAt } from "./places.js";
import {
  fieldRoute,
  type ParameterPlace,
  type Part,
  partsRoute,
  type Route,
  type StageRules,
} from "./routes.js";
import { declareParameter, type Field, widen } from "./signature.js";

/** Stands for all the members of a variable. */
const WHOLE = -1;
/** No API has more locations. */
const MAX_PARTS = 4096;

export class Varyings {
  private readonly routes = new Map<Instruction, Route>();
  private readonly used = new Map<Instruction, Set<number>>();
  private readonly parameters = new Map<string, { field: Field; variable?: Instruction }>();
  readonly all: readonly Instruction[];
  private location = 0;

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
    const builtIns = new BuiltIns(
      this.context,
      rules,
      (field) => this.parameter(field),
      this.isRead(BuiltIn.FragCoord),
    );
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
          builtIns,
          { variable, name, type, annotations, isUsed: this.used.has(variable) },
          true,
        ),
      );
    }
  }

  /** A system value that is a parameter. It is declared after the signatures. */
  parameter(field: Field): ParameterPlace {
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

  private route(rules: StageRules, builtIns: BuiltIns, part: Part, isRoot = false): Route {
    const { variable, type, name, annotations } = part;
    const builtIn = builtInIn(part);
    if (builtIn !== undefined) return rules.route?.(part, builtIn) ?? builtIns.route(part, builtIn);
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
      return this.route(rules, builtIns, {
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

  private isRead(builtIn: BuiltIn): boolean {
    return [...this.used.keys()].some((variable) => builtInIn(variable) === builtIn);
  }
}
