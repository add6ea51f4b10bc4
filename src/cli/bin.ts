#!/usr/bin/env node
import { main } from "./index.js";

void main(process.argv.slice(2));
