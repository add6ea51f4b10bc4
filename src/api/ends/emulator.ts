export { emulate } from "../../back/text/emulate/index.js";
