import type { Op } from "../../grammar/enums.generated.js";
import type { Instruction } from "../module.js";

/** What a signature cannot say about an instruction. It runs after the signature has held. */
export type Rule = (instruction: Instruction) => void;

/** Each row is a rule and the instructions that it is for. */
export type Rules = readonly (readonly [Rule, ...Op[]])[];
