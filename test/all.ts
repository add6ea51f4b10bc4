// Runs every file of tests in one process, because loading the compiler takes longer than most do.
import { readdirSync } from "node:fs";
import { describe } from "node:test";

const files = readdirSync(import.meta.dirname, { recursive: true, encoding: "utf8" });
for (const file of files.filter((name) => name.endsWith(".test.ts")).sort())
  await describe(file, async () => void (await import(`./${file}`)));
