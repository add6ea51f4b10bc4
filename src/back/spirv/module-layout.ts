// The sections of a module, which are filled side by side and joined at the end.
import { lazy } from "../../base/lazy.js";
import { GENERATOR, MAGIC_NUMBER, type SpirvVersion } from "../../spirv/version.js";
import { Origins } from "./origins.js";
import { Section } from "./section.js";

const HEADER_WORDS = 5;

export class ModuleLayout {
  /** In the module's order. */
  private readonly sections: Section[] = [];
  /** Capabilities and extensions. */
  readonly preamble = this.add();
  /** With the memory model after them. */
  readonly imports = this.add();
  /** The entry points and their modes. */
  readonly entries = this.add();
  readonly strings = this.add();
  readonly sources = this.add();
  readonly names = this.add();
  readonly annotations = this.add();
  readonly globals = this.add();
  /** Up to the variables of the last function, which are found as its code is written. */
  readonly functions = this.add();
  /** The rest of the last function. */
  readonly code = this.add();

  clear(): void {
    for (const section of this.sections) section.clear();
  }

  join(version: SpirvVersion, bound: number, origins?: Origins): Uint32Array {
    let size = HEADER_WORDS;
    for (const { length } of this.sections) size += length;
    const out = new Uint32Array(size);
    out[0] = MAGIC_NUMBER;
    out[1] = version;
    out[2] = GENERATOR;
    out[3] = bound;
    let at = HEADER_WORDS;
    for (const section of this.sections) {
      origins?.place(section, at);
      at = section.copyTo(out, at);
    }
    // A huge module's buffers should not wait for the next one.
    this.clear();
    return out;
  }

  private add(): Section {
    const section = new Section();
    this.sections.push(section);
    return section;
  }
}

const shared = lazy(() => new ModuleLayout());

/** Writing calls none of the user's code, so one layout and its buffers serve every module. */
export function emptyLayout(): ModuleLayout {
  const layout = shared();
  // An error may have cut the last module short.
  layout.clear();
  return layout;
}
