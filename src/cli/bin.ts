#!/usr/bin/env node
import { join } from "node:path";
import { loadCached } from "./code-cache.js";
import { optimizeLess } from "./engine.js";
import type * as Command from "./main.js";

// The language server lives long, and gains from all of the optimizer.
if (process.argv[2] !== "lsp") optimizeLess();
const { main } = loadCached(join(__dirname, "node/command.cjs")) as typeof Command;
void main(process.argv.slice(2));
