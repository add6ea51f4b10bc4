// Settles the tickets that were not known in the source. Each instruction that uses one is repeated
// for each descriptor that the ticket could name, under a switch on its id.
import { fail } from "../../../base/diagnostics.js";
import type { Builder } from "../../../ir/builder.js";
import { Flag, type Instruction } from "../../../ir/instruction.js";
import type { Module } from "../../../ir/module.js";
import {
  isBasic,
  isHandle,
  sampledImageOf,
  type Type,
  TypeKind,
  U32,
  VOID,
} from "../../../ir/types.js";
import { rewriteModule, walkModule } from "../../../ir/walk.js";
import { Op } from "../../../spirv/grammar/enums.generated.js";
import type { Context } from "../state/context.js";
import { isPlaceholder, operandsOf, Placeholder } from "../state/placeholders.js";

/** Only those of tickets that name nothing outlast `redeemTickets`. */
const isRedemption = (instruction: Instruction): boolean =>
  isPlaceholder(instruction, Placeholder.Descriptor);

interface Candidate {
  readonly id: number;
  readonly variable: Instruction;
  readonly isArray: boolean;
}

/** The ids of the tickets that exist as values. No other descriptor can be meant. */
function issuedIds(module: Module, ticket: Type): Set<unknown> {
  const ids = new Set<unknown>();
  const seen = new Set<Instruction>();
  function visit(instruction: Instruction): void {
    const { op, type, operands } = instruction;
    if (type === ticket && (op === Op.Constant || op === Op.CompositeConstruct))
      ids.add(operands[0].value);
    for (let i = 0; i < operands.length; i++) {
      const operand = operands[i];
      if (operand.op !== Op.Constant || isBasic(operand.type) || seen.has(operand)) continue;
      seen.add(operand);
      visit(operand);
    }
  }
  module.globals.forEach(visit);
  walkModule(module, visit);
  return ids;
}

const isReference = ({ type }: Instruction): boolean =>
  type.kind === TypeKind.Pointer || isHandle(type);

/** The type of an instruction whose image may have another format than was assumed. */
function typeWith({ op, type }: Instruction, [first]: readonly Instruction[]): Type {
  if (op === Op.SampledImage) return sampledImageOf(first.type);
  return op === Op.Load && isHandle(type) ? first.type.element : type;
}

class Redeemer {
  needsOptimizer = false;
  /** What each ticket names in the case that is being written. */
  private readonly assumed = new Map<Instruction, Candidate>();

  constructor(
    private readonly c: Context,
    private readonly issued: Set<unknown>,
  ) {}

  /** Any other redemption is an error, unless the optimizer finds that nothing uses it. */
  canRedeem(instruction: Instruction): boolean {
    if (!isRedemption(instruction)) return false;
    const isKnown = this.candidatesFor(instruction).length > 0;
    this.needsOptimizer ||= !isKnown;
    return isKnown;
  }

  /** A redemption under `value` for which no candidate is assumed yet. */
  firstOpen({ operands }: Instruction): Instruction | undefined {
    for (let i = 0; i < operands.length; i++) {
      const operand = operands[i];
      if (operand.op === Op.Function || !isReference(operand) || this.assumed.has(operand))
        continue;
      const open = this.canRedeem(operand) ? operand : this.firstOpen(operand);
      if (open) return open;
    }
    return undefined;
  }

  emit(user: Instruction, builder: Builder): Instruction {
    const open = this.firstOpen(user);
    if (!open) return this.rebuild(user, builder);
    const candidates = this.candidatesFor(open);
    const assuming = (candidate: Candidate): Instruction => {
      this.assumed.set(open, candidate);
      const value = this.emit(user, builder);
      this.assumed.delete(open);
      return value;
    };
    if (candidates.length === 1) return assuming(candidates[0]);

    this.needsOptimizer = true;
    const result = user.type === VOID ? undefined : builder.variable("chosen", user.type);
    const construct = builder.switch(builder.extract(operandsOf(open)[0], 0));
    for (const candidate of candidates) {
      const isLast = candidate === candidates.at(-1);
      const clause = builder.case(construct, isLast ? [] : [builder.module.uint(candidate.id)]);
      if (isLast) clause.flags |= Flag.DefaultCase;
      builder.within(clause.blocks[0], () => {
        const value = assuming(candidate);
        if (result) builder.store(result, value);
      });
    }
    return result ? builder.load(result) : construct;
  }

  private candidatesFor({ type: wanted }: Instruction): Candidate[] {
    const { resources } = this.c;
    const candidates: Candidate[] = [];
    for (const { id, type, count, variable, counter, longs } of resources.descriptors) {
      const pointers = resources.pointersOf(type);
      const hasCompanion = pointers.counter === wanted || pointers.longs === wanted;
      const chosen = pointers.contents === wanted ? variable : hasCompanion && (counter ?? longs);
      if (chosen && this.issued.has(id))
        candidates.push({
          id,
          variable: chosen.lowered as Instruction,
          isArray: count !== undefined,
        });
    }

    return candidates;
  }

  private rebuild(value: Instruction, builder: Builder): Instruction {
    const candidate = this.assumed.get(value);
    if (candidate) {
      if (!candidate.isArray) return candidate.variable;
      const index = builder.emit(Op.CopyObject, U32, [builder.extract(operandsOf(value)[0], 1)]);
      if (this.c.usesNonUniform) index.flags |= Flag.NonUniform;
      return builder.access(candidate.variable, [index]);
    }
    const operands = value.operands.map((operand) =>
      isReference(operand) && operand.op !== Op.Variable && operand.op !== Op.FunctionParameter
        ? this.rebuild(operand, builder)
        : operand,
    );
    const copy = builder.emit(value.op, typeWith(value, operands), operands);
    copy.flags = value.flags;
    copy.name = value.name;
    return copy;
  }
}

/** Before lowering: any buffer of a type may be the one whose companion an open ticket uses. */
export function prepareCompanions({ resources }: Context): void {
  for (const descriptor of resources.descriptors) {
    const companion = resources.openCompanions?.get(descriptor.type);
    if (companion) resources.companionOf(descriptor, companion);
  }
}

/** Gives true if some use had to choose between descriptors, or has none. */
export function redeemTickets(c: Context): boolean {
  const redeemer = new Redeemer(c, issuedIds(c.module, c.types.ticket));
  rewriteModule(c.module, (instruction, builder) => {
    if (redeemer.canRedeem(instruction)) return null;
    if (!redeemer.firstOpen(instruction)) return undefined;
    return isReference(instruction) ? null : redeemer.emit(instruction, builder);
  });
  return redeemer.needsOptimizer;
}

/** After the optimizer: a ticket that names nothing must have no use left. */
export function refuseEmptyTickets(module: Module): void {
  rewriteModule(module, (instruction) => {
    const empty = instruction.operands.find(isRedemption);
    if (empty) fail("unknown-resource", "this resource is never given a value", empty.position);
    return isRedemption(instruction) ? null : undefined;
  });
}
