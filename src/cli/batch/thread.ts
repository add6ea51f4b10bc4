// The script of a batch's workers.
import { work } from "./pool.js";

void work();
