// Direct3D matches two stages by the order of their inputs and outputs as well as by semantic. So
// every signature is a struct in one order: the position, the locations, and then the other system
// values. A stage that is linked with the one before it repeats that stage's struct.

import { NOWHERE } from "../../../base/sources.js";
import {
  type Annotated,
  decorate,
  decorationValue,
  hasDecoration,
  NO_ANNOTATIONS,
  undecorate,
} from "../../../ir/annotations.js";
import { Flag, Instruction } from "../../../ir/instruction.js";
import {
  isScalarOrVector,
  Member,
  pointerTo,
  structOf,
  Type,
  TypeKind,
  vectorOf,
  withoutArrays,
} from "../../../ir/types.js";
import { builtInIn, locationOf } from "../../../ir/varyings.js";
import { BuiltIn, Decoration, Op, StorageClass } from "../../../spirv/grammar/enums.generated.js";
import { isInterpolated } from "../../text/passes/varying-parts.js";
import { HlslContext, type Labels } from "../context.js";
import { type SystemValue, systemValues } from "./system-values.js";

/** A member of a signature, or a parameter of its own. */
export interface Field extends Annotated {
  readonly semantic: string;
  readonly rank: number;
  name: string;
  type: Type;
  /** The source's variable, if there is one. */
  readonly source: Instruction | undefined;
  readonly isUsed: boolean;
}

const INTERPOLATION_WORDS: readonly (readonly [Decoration, string])[] = [
  [Decoration.NoPerspective, "noperspective "],
  [Decoration.Centroid, "centroid "],
  [Decoration.Sample, "sample "],
];
const UNINTERPOLATED = [Decoration.Flat, Decoration.PerPrimitiveEXT, Decoration.PerVertexKHR];

function interpolationOf(field: Field): string {
  const { kind } = withoutArrays(field.type).scalar;
  const builtIn = builtInIn(field);
  if (builtIn === BuiltIn.BaryCoordNoPerspKHR) decorate(field, Decoration.NoPerspective);
  const isFlat =
    kind !== TypeKind.Float || UNINTERPOLATED.some((each) => hasDecoration(field, each));
  if (isFlat) return builtIn === undefined ? "nointerpolation " : "";
  return INTERPOLATION_WORDS.map(([each, word]) => (hasDecoration(field, each) ? word : "")).join(
    "",
  );
}

function labelsOf(
  { entry, hasVulkanAttributes }: HlslContext,
  field: Field,
  storage: StorageClass,
): Labels {
  const location = locationOf(field);
  let qualifiers = "";
  if (hasVulkanAttributes && location !== undefined) {
    const source = decorationValue(field, Decoration.Index);
    qualifiers = `[[vk::location(${location})${source ? `, vk::index(${source})` : ""}]] `;
  }
  if (hasVulkanAttributes && builtInIn(field) === BuiltIn.PointSize)
    qualifiers = '[[vk::builtin("PointSize")]] ';
  const isExact =
    hasDecoration(field, Decoration.Invariant) || (field.source?.flags ?? 0) & Flag.Precise;
  if (isExact && storage === StorageClass.Output) qualifiers += "precise ";
  if (isInterpolated(entry.stage, storage) && !hasDecoration(field, Decoration.Patch))
    qualifiers += interpolationOf(field);
  // Each column of the IR takes a location, and each row of HLSL a register.
  if (withoutArrays(field.type).kind === TypeKind.Matrix) qualifiers += "row_major ";
  return { qualifiers, semantic: field.semantic };
}

/** What reflection lists for a field. `count` is that of the vertices or primitives. */
function slotFor(
  context: HlslContext,
  field: Field,
  storage: StorageClass,
  count?: number,
): Instruction {
  const { module, changes, entry } = context;
  const { source, type } = field;
  const slot = module.create(
    Op.Variable,
    pointerTo(count ? module.arrayOf(type, count) : type, storage),
    [],
    source?.position ?? NOWHERE,
  );
  slot.name = field.name;
  slot.annotations = field.annotations;
  changes.carried.set(slot, field.isUsed);
  if (
    source?.name &&
    source.type.element.kind !== TypeKind.Struct &&
    withoutArrays(source.type.element).kind !== TypeKind.Struct
  )
    changes.sourceNames.set(slot, source.name);
  context.labels.set(slot, labelsOf(context, field, storage));
  entry.varyings.push(slot);
  return slot;
}

/** For a system value that the source does not have. */
export function systemField(builtIn: BuiltIn, type?: Type): Field {
  const value = systemValues().get(builtIn) as SystemValue;
  const { semantic, name, rank = 0 } = value;
  const field = {
    semantic,
    name,
    rank,
    type: type ?? value.type,
    source: undefined,
    isUsed: false,
    annotations: NO_ANNOTATIONS,
  };
  decorate(field, Decoration.BuiltIn, builtIn);
  return field;
}

export class Signature {
  private readonly bySemantic = new Map<string, Field>();
  /** In their final order, once it is declared. */
  fields: Field[] = [];
  /** The global that holds them all. */
  variable: Instruction | undefined = undefined;

  constructor(
    private readonly context: HlslContext,
    readonly storage: StorageClass,
    /** Of the vertices or primitives, if the variable is an array of them. */
    readonly count?: number,
  ) {}

  /** Varyings that share a location share a field of four components. */
  add(field: Field): Field {
    const known = this.bySemantic.get(field.semantic);
    if (!known) this.bySemantic.set(field.semantic, field);
    else if (builtInIn(field) === undefined) widen(known);
    return known ?? field;
  }

  /** A system value that Direct3D wants whether the source has it or not. */
  require(builtIn: BuiltIn, type?: Type): Field {
    return this.add(systemField(builtIn, type));
  }

  get isEmpty(): boolean {
    return this.bySemantic.size === 0;
  }

  /** `given` are the fields of the stage before, which come first. The variable is a global until it is printed. */
  declare(
    typeName: string,
    name: string,
    storage: StorageClass,
    given?: readonly Field[],
  ): Instruction {
    const { context, bySemantic, count } = this;
    const { module, structs, carriers, labels } = context;
    const repeated = (given ?? []).map((output) => {
      const own = bySemantic.get(output.semantic);
      bySemantic.delete(output.semantic);
      if (
        own &&
        isScalarOrVector(own.type) &&
        isScalarOrVector(output.type) &&
        output.type.count > own.type.count
      )
        own.type = output.type;
      return own ?? { ...output, source: undefined, isUsed: false };
    });
    this.fields = [...repeated, ...[...bySemantic.values()].sort((a, b) => a.rank - b.rank)];
    const struct = structOf(
      typeName,
      this.fields.map(
        (field) => new Member(field.name, field.type, field.source?.position ?? NOWHERE),
      ),
    );
    structs.isolate(struct);
    this.fields.forEach((field, index) => {
      const slot = slotFor(context, field, this.storage, count);
      labels.set(struct.members[index], labels.get(slot) as Labels);
      carriers.set(slot, { struct, index });
    });
    const isArray = count && storage !== StorageClass.Private;
    return (this.variable = module.addGlobal(
      name,
      isArray ? module.arrayOf(struct, count) : struct,
      storage,
      NOWHERE,
    ));
  }
}

export function widen(field: Field): void {
  field.type = vectorOf(field.type.scalar, 4);
  field.name = `location${locationOf(field)}`;
  undecorate(field, Decoration.Component);
}

/** Declares a system value that is a parameter of the entry point. */
export function declareParameter(context: HlslContext, field: Field): Instruction {
  const variable = context.module.addGlobal(
    field.name,
    field.type,
    StorageClass.Input,
    field.source?.position ?? NOWHERE,
  );
  const slot = slotFor(context, field, StorageClass.Input);
  context.labels.set(variable, context.labels.get(slot) as Labels);
  context.carriers.set(slot, variable);
  context.ports.set(variable, { keywords: "", direction: "" });
  return variable;
}
