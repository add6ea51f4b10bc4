// This is a bundle of its own: code that is run from cached bytecode cannot `import()`.
export const importTinypool = (): Promise<typeof import("tinypool")> => import("tinypool");
