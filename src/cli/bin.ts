#!/usr/bin/env node
import { join } from "node:path";
import { loadCached } from "./code-cache.js";
import { optimizeLater } from "./engine.js";
import type * as Command from "./main.js";

optimizeLater();
const { main } = loadCached(join(__dirname, "node/command.cjs")) as typeof Command;
void main(process.argv.slice(2));
