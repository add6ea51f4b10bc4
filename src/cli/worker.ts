export { runJobs } from "./index.js";
