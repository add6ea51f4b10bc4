/** One-line declarations stand together, and any longer one stands apart. */
export function paragraphs(declarations: readonly string[]): string {
  let text = "";
  let wasLong = false;
  for (const declaration of declarations) {
    const isLong = declaration.includes("\n");
    if (declaration !== "")
      text += `${text !== "" && (isLong || wasLong) ? "\n" : ""}${declaration}\n`;
    wasLong = isLong;
  }
  return text && `${text}\n`;
}
