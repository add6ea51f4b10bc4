import { collecting, Diagnostics, fail } from "../base/diagnostics.js";
import { lazy } from "../base/lazy.js";
import { NOWHERE } from "../base/sources.js";
import { type BinaryInput, readModule } from "../spirv/binary/module.js";
import { Disassembler } from "../spirv/text/disassembler.js";
import { printListing } from "../spirv/text/listing/printer.js";
import { checkOptions, ofType, oneOf, type OptionRules } from "./options.js";

export interface DisassembleOptions {
  /** Default: "spirv-dis". The listing of "glslang" has one form, which only `header` changes. */
  dialect?: "spirv-dis" | "glslang";
  /** Shows ids as numbers, not as friendly names. */
  rawIds?: boolean;
  /** Starts with the header, as comments. Default: true. */
  header?: boolean;
  /** Lines the opcodes up. Default: true. */
  indent?: boolean;
  /** Ends each line with the instruction's byte offset. */
  offsets?: boolean;
  /** Colours the text with ANSI escapes. */
  color?: boolean;
  /** Used in diagnostics. */
  fileName?: string;
}

const rules = lazy((): OptionRules<DisassembleOptions> => ({
  dialect: oneOf(["spirv-dis", "glslang"]),
  rawIds: ofType("boolean"),
  header: ofType("boolean"),
  indent: ofType("boolean"),
  offsets: ofType("boolean"),
  color: ofType("boolean"),
  fileName: ofType("string"),
}));

/** Prints a module. It need not be valid, but one that the grammar cannot read throws a ShaderError. */
export function disassemble(input: BinaryInput, options: DisassembleOptions = {}): string {
  checkOptions(options, rules());
  const diagnostics = new Diagnostics();
  return collecting(diagnostics, () => {
    const module = readModule(input, diagnostics, options.fileName);
    try {
      if (options.dialect === "glslang") return printListing(module, options.header);
      return new Disassembler(module, options).text();
    } catch (caught) {
      // A long name that is used often can outgrow the longest string.
      if (!(caught instanceof RangeError)) throw caught;
      return fail("limit-exceeded", "the text of this module is too long for a string", NOWHERE);
    }
  });
}
