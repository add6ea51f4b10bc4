// The command's bundle. The executable calls `main`, and each worker of a batch `runJobs`.
export { runJobs } from "./batch/job.js";
export { main } from "./main.js";
