// Takes the white space out of printed text. Short names come from `Names`.
import { lazy } from "../../../base/lazy.js";
import { MARK_END, MARK_START } from "./source-map.js";

/** Two characters that would read as one token, or start a comment, with no space between them. */
const joins = lazy(() => /^(?:[\p{XID_Continue}]{2}|--|\+\+|&&|\/\*|>[>=])$/u);

/** Source-map marks stay in front of their tokens, and a preprocessor line keeps its own line. */
export function squeeze(text: string): string {
  const gaps = new RegExp(`^#.*\\n|\\s+((?:${MARK_START}-?\\d+${MARK_END})*)`, "gm");
  const squeezed = text.replace(gaps, (gap: string, marks: string | undefined, at: number) => {
    if (marks === undefined) return gap;
    const before = [...text.slice(Math.max(at - 2, 0), at)].at(-1) ?? "";
    const [after = ""] = text.slice(at + gap.length, at + gap.length + 2);
    if (after === "#") return "\n";
    return joins().test(before + after) ? ` ${marks}` : marks;
  });
  return squeezed.replace(/,(?=[})])/g, "");
}
