export function namesOf(name: string, outputName = name): { name: string; sourceName?: string } {
  return outputName === name ? { name } : { name: outputName, sourceName: name };
}
