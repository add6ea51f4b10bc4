// Brings a browser's complaints about our output back to the user's source.
import { originalPlace, type SourceMap } from "../back/text/print/source-map.js";
import type { Diagnostic } from "../base/shader-error.js";

/** What `getCompilationInfo()` gives. */
export interface CompilationInfo {
  readonly messages: readonly {
    readonly message: string;
    readonly type: "error" | "warning" | "info";
    readonly lineNum: number;
    readonly linePos: number;
  }[];
}

/** A message about text that comes from no source has no file, and line 0. */
export function mapCompilationInfo(info: CompilationInfo, sourceMap: SourceMap): Diagnostic[] {
  return info.messages.map(({ message, type, lineNum, linePos }) => {
    const place = originalPlace(sourceMap, lineNum, linePos);
    return {
      severity: type === "info" ? "note" : type,
      code: "webgpu",
      message,
      ...(place ?? { file: "", line: 0, column: 0 }),
      length: place ? 1 : 0,
      notes: [],
    };
  });
}
