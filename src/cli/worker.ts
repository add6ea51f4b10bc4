import { work } from "./index.js";

void work();
