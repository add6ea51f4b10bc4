// The signatures of the call that a place is in.
import type { FileView } from "../analysis/file-view.js";
import type { Signature, SignatureHelp } from "../interface.js";
import { calleeOf } from "../text/phrases.js";
import { bracketAfter, passed, type Word } from "../text/words.js";

/** The last word of each argument that ends before an offset. */
function argumentsBefore(open: Word, offset: number): Word[] {
  const ends: Word[] = [];
  for (let word = open.next; word && word.start < offset; word = passed(word))
    if (word.text === ",") ends.push(word.previous as Word);
  return ends;
}

export function signatureHelpAt(view: FileView, offset: number): SignatureHelp | undefined {
  if (view.words.isInComment(offset)) return undefined;
  for (
    let open = bracketAfter(view.words.before(offset));
    open && open.text !== "{";
    open = open.parent
  ) {
    const name = open.text === "(" ? calleeOf(open) : undefined;
    const signatures =
      name && !view.isDeclaration(name) ? view.entityAt(name)?.signatures?.() : undefined;
    if (!signatures?.length) continue;
    const types = argumentsBefore(open, offset).map((last) => view.shapeEndingAt(last)?.name);
    const fit = ({ label, parameters }: Signature): number => {
      if (parameters.length <= types.length) return -1;
      const takes = (type: string | undefined, i: number): boolean =>
        type !== undefined &&
        ` ${label.slice(parameters[i].start, parameters[i].end)} `.includes(` ${type} `);
      return types.filter(takes).length;
    };
    // The first is the one that the compiler chose, if it got that far.
    const fits = signatures.map(fit);
    return {
      signatures,
      activeSignature: fits.indexOf(Math.max(...fits)),
      activeParameter: types.length,
    };
  }
  return undefined;
}
