/** The text of each file under examples/, which scripts/playground.js supplies. */
declare module "examples:files" {
  const files: Record<string, string>;
  export default files;
}
