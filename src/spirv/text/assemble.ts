// The way in for text of either dialect, and for input that may be text or binary.
import type { Diagnostics } from "../../base/diagnostics.js";
import { type BinaryInput, type BinaryModule, readModule } from "../binary/module.js";
import { assembleSource, type AssemblySettings } from "./assembler.js";
import { readListing } from "./listing/reader.js";

/** A line that only one dialect has. A listing may come after a file name, or a whole syntax tree. */
const TELLTALE =
  /^[ \t]*(?:;|%\w+[ \t]*=|!\d|Op[A-Z]\w*\s|(?<listing>\/\/ Module Version|(?:Capability|MemoryModel)[ \t]))/m;

/** The module's `positionOf` leads back into the text. A mistake throws a Fault. */
export function assembleModule(
  text: string,
  diagnostics: Diagnostics,
  fileName = "<input>",
  settings: AssemblySettings = {},
): BinaryModule {
  const source = diagnostics.sources.addText(fileName, text);
  const telltale = TELLTALE.exec(source.text);
  if (!telltale?.groups?.listing) return assembleSource(source, settings);
  return readListing(source, telltale.index, settings.version);
}

/** Takes binary input or text. The settings apply to text alone. */
export function loadModule(
  input: string | BinaryInput,
  diagnostics: Diagnostics,
  fileName?: string,
  settings?: AssemblySettings,
): BinaryModule {
  return typeof input === "string"
    ? assembleModule(input, diagnostics, fileName, settings)
    : readModule(input, diagnostics, fileName);
}
