// The way from one of the source's varyings to where the output keeps it.

import type { Annotated } from "../../../ir/annotations.js";
import { Builder } from "../../../ir/builder.js";
import type { Place } from "../../../ir/emit/places.js";
import { Instruction, numberOf } from "../../../ir/instruction.js";
import { childType, Type, TypeKind } from "../../../ir/types.js";
import { BuiltIn, Op } from "../../../spirv/grammar/enums.generated.js";
import { nowhere, scattered, storedAt } from "./places.js";
import { type Field, Signature } from "./signature.js";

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

/** The place of a parameter, or of its components from `first` on. */
export type ParameterPlace = (builder: Builder, type: Type, first?: number) => Place;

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
