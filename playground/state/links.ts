// A state as a link's fragment. Links outlive releases: a field keeps its meaning, and a change of
// format takes a new version, beside which the older ones are still read.
import { isState, type State } from "./state.js";

/** Then JSON, deflated, in URL-safe base64. */
const VERSION_1 = "#v1.";

const piped = (data: BlobPart, through: GenericTransformStream): Response =>
  new Response(new Blob([data]).stream().pipeThrough(through));

export async function toFragment(state: State): Promise<string> {
  const packed = piped(JSON.stringify(state), new CompressionStream("deflate"));
  const bytes = new Uint8Array(await packed.arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return VERSION_1 + base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/** Throws an Error that can be shown to the user. */
export async function fromFragment(fragment: string): Promise<State> {
  if (/^#v\d+\./.test(fragment) && !fragment.startsWith(VERSION_1)) {
    throw new Error("This link was made by a newer playground.");
  }
  const damaged = "This link is damaged; perhaps it was cut short.";
  try {
    const base64 = fragment.slice(VERSION_1.length).replaceAll("-", "+").replaceAll("_", "/");
    const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
    const value = await piped(bytes, new DecompressionStream("deflate")).json();
    if (isState(value)) return value;
  } catch (cause) {
    throw new Error(damaged, { cause });
  }
  throw new Error(damaged);
}
