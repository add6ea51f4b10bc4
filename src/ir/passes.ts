// Runs a list of passes, each of them only if the module, as it is by then, has work for it.
import type { Module } from "./module.js";
import type { Opcode } from "./opcodes.js";
import { type Has, Scan } from "./scan.js";
import type { OpTrait } from "./traits.js";

export interface Pass<Context> {
  /** It takes a valid module to a valid module. `false` says that the last scan still serves. */
  readonly run: (context: Context) => unknown;
  /** Any true value lets it run. Without one it always runs. */
  readonly when?: (context: Context) => unknown;
}

type Observer = (module: Module, passName: string) => void;

let observer: Observer | undefined;

/** For tests, which verify the IR after every pass of every compile. */
export function observePasses(callback: Observer): void {
  observer = callback;
}

/** For what changes a module outside any list. */
export function afterPass(module: Module, name: string): void {
  observer?.(module, name);
}

/** What a list of passes works on. Each client adds its own state. */
export class PassContext {
  private lastScan: Scan | undefined = undefined;

  constructor(readonly module: Module) {}

  /** Of the module as the last pass left it. */
  get scan(): Scan {
    return (this.lastScan ??= new Scan(this.module));
  }

  /** Tells whether any pass gave `true`. */
  run(passes: readonly Pass<this>[]): boolean {
    let isAnyTrue = false;
    for (const { run, when } of passes) {
      if (when && !when(this)) continue;
      const outcome = run(this);
      if (outcome !== false) this.lastScan = undefined;
      isAnyTrue ||= outcome === true;
      afterPass(this.module, run.name);
    }
    return isAnyTrue;
  }
}

/** A pass's condition: the module has any of these features. */
// @__NO_SIDE_EFFECTS__
export const hasFeature =
  (features: Has) =>
  ({ scan }: PassContext): boolean =>
    (scan.features & features) !== 0;

/** A pass's condition: the module has an opcode with any of these traits. */
// @__NO_SIDE_EFFECTS__
export const hasTrait =
  (traits: OpTrait) =>
  ({ scan }: PassContext): boolean =>
    (scan.traits & traits) !== 0;

/** A pass's condition: the module has any of these opcodes. */
// @__NO_SIDE_EFFECTS__
export const hasOpcode =
  (...opcodes: Opcode[]) =>
  ({ scan }: PassContext): boolean =>
    scan.finds(...opcodes);
