// The script of a batch's workers.
import { work } from "./batch/pool.js";

void work();
