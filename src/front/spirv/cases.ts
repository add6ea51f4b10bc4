// Groups a switch's targets into cases, in an order in which each can fall through to the next.
import type { Instruction } from "../../ir/instruction.js";
import type { BasicBlock } from "./graph.js";

export interface Clause {
  readonly target: BasicBlock;
  readonly constants: Instruction[];
  readonly isDefault: boolean;
  /** Whether another case falls through to it. */
  isEntered: boolean;
  fallsTo: BasicBlock | undefined;
}

/** The default comes last, as people write it. */
function clausesOf({ targets, cases = [] }: BasicBlock): Map<BasicBlock, Clause> {
  const clauses = new Map<BasicBlock, Clause>();
  [...targets.slice(1), targets[0]].forEach((target, i) => {
    let clause = clauses.get(target);
    const isDefault = target === targets[0];
    clause ??= { target, constants: [], isDefault, isEntered: false, fallsTo: undefined };
    clauses.set(target, clause);
    if (i < cases.length) clause.constants.push(cases[i]);
  });
  return clauses;
}

/** The block that `header` dominates directly, on the way down to `block`. */
function childToward(header: BasicBlock, block: BasicBlock): BasicBlock {
  while (block.dominator !== header && block.dominator !== block) block = block.dominator;
  return block;
}

/** Also gives the header's followers that are not cases. */
export function arrangeCases(header: BasicBlock): { clauses: Clause[]; followers: BasicBlock[] } {
  const byTarget = clausesOf(header);
  const followers: BasicBlock[] = [];
  for (const follower of header.followers) {
    const clause = follower === header.merge ? undefined : byTarget.get(follower);
    const others = clause ? follower.predecessors.filter((block) => block !== header) : [];
    const sources = new Set(others.map((block) => childToward(header, block)));
    const source = sources.size === 1 ? byTarget.get([...sources][0]) : undefined;
    const isCase = source && (source.isEntered || !source.target.isFollower);
    // A case stands inside the switch, so it cannot be reached from what follows that.
    if (clause && isCase && !source.fallsTo) {
      source.fallsTo = follower;
      clause.isEntered = true;
    } else {
      followers.push(follower);
    }
  }

  const clauses: Clause[] = [];
  for (const first of byTarget.values()) {
    if (first.isEntered) continue;
    for (let clause: Clause | undefined = first; clause;) {
      clauses.push(clause);
      clause = clause.fallsTo && byTarget.get(clause.fallsTo);
    }
  }
  return { clauses, followers };
}
