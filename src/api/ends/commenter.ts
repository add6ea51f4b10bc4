export { withComments } from "../../back/text/print/comments.js";
