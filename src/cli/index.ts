// The command's bundle. The executable calls `main`, and each worker of a batch `work`.
export { work } from "./batch/pool.js";
export { main } from "./main.js";
