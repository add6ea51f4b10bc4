// What an entry point may reach: the operations and memory of its stage, and each binding once.
import { fail, type Note } from "../../../base/diagnostics.js";
import type { Position } from "../../../base/sources.js";
import {
  type Binding,
  type CallSite,
  declaredHere,
  Meaning,
  type ShaderStage,
  type UserFunction,
} from "../state/model.js";
import { Space } from "../types/spaces.js";
import { textureOf } from "../types/textures.js";
import { reachedFrom } from "./call-graph.js";

const MAX_CALL_NOTES = 8;

function callTrail(
  fn: UserFunction,
  reached: ReadonlyMap<UserFunction, CallSite | undefined>,
): Note[] {
  const notes: Note[] = [];
  for (
    let call = reached.get(fn);
    call && notes.length < MAX_CALL_NOTES;
    call = reached.get(call.caller)
  ) {
    const { caller, callee, position } = call;
    notes.push({ message: `'${caller.syntax.name}' calls '${callee.syntax.name}' here`, position });
  }
  return notes;
}

/** What keeps a stage from using a variable, if anything. */
function objection({ space, type }: Binding, stage: ShaderStage): string | undefined {
  if (space === Space.Workgroup && stage !== "compute") return "workgroup memory";
  if (stage !== "vertex") return undefined;
  if (space === Space.Storage) return "a 'read_write' storage buffer";
  return textureOf(type)?.isWritable ? "a writable storage texture" : undefined;
}

function checkSlots(entry: UserFunction, globals: Iterable<Binding>): void {
  const taken = new Map<string, Binding>();
  for (const global of globals) {
    const { slot, space, name, position } = global;
    if (!slot && space !== Space.Immediate) continue;
    const key = slot
      ? `@group(${slot.group}) @binding(${slot.binding})`
      : "the 'immediate' address space";
    const other = taken.get(key);
    if (other) {
      const message = `'${entry.syntax.name}' uses both '${other.name}' and '${name}', which share ${key}`;
      fail("binding-conflict", message, position, { notes: [declaredHere(other)] });
    }
    taken.set(key, global);
  }
}

/** Gives the module's variables that the entry point uses. */
export function checkStage(entry: UserFunction, stage: ShaderStage): Set<Binding> {
  const reached = reachedFrom([entry]);
  const globals = new Set<Binding>();
  const refuse = (what: string, position: Position, fn: UserFunction): never => {
    const message = `the ${stage} shader '${entry.syntax.name}' cannot use ${what}`;
    return fail("wrong-stage", message, position, { notes: callTrail(fn, reached) });
  };
  for (const fn of reached.keys()) {
    for (const { what, stages, position } of fn.restrictions) {
      if (!stages.includes(stage)) refuse(what, position, fn);
    }
    for (const [global, { position }] of fn.uses) {
      if (global.meaning !== Meaning.Var) continue;
      const what = objection(global, stage);
      if (what) refuse(`'${global.name}', which is ${what}`, position, fn);
      globals.add(global);
    }
  }
  checkSlots(entry, globals);
  return globals;
}
