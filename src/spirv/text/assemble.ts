// The way in for text of either dialect, and for input that may be text or binary.
import type { Diagnostics } from "../../base/diagnostics.js";
import { type BinaryInput, type BinaryModule, readModule } from "../binary/module.js";
import { assembleSource, type AssemblySettings } from "./assembler.js";

/** The module's `positionOf` leads back into the text. A mistake throws a Fault. */
export function assembleModule(
  text: string,
  diagnostics: Diagnostics,
  fileName = "<input>",
  settings: AssemblySettings = {},
): BinaryModule {
  return assembleSource(diagnostics.sources.addText(fileName, text), settings);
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
