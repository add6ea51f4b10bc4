// What a text back end gives.
import type { Sources } from "../../../base/sources.js";
import type { Reflection } from "../../../reflect/reflection.js";
import { squeeze } from "./minify.js";
import { type Marker, type SourceMap, sourceMapOf, withMarks, withoutMarks } from "./source-map.js";

export interface TextOutput {
  readonly code: string;
  readonly sourceMap: () => SourceMap;
  readonly reflection: () => Reflection;
}

/** `print` runs a second time if the source map is read. */
export function printed(
  print: (mark: Marker) => string,
  minify: boolean,
  sources: Sources,
): Pick<TextOutput, "code" | "sourceMap"> {
  const text = (mark: Marker): string => (minify ? squeeze(print(mark)) : print(mark));
  return { code: text(withoutMarks), sourceMap: () => sourceMapOf(text(withMarks), sources) };
}
