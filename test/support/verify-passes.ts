// `npm test` loads this first, so that every compile in every test has its IR verified after each pass.
import { observePasses } from "../../src/ir/passes.js";
import { verify } from "../../src/ir/verify.js";

observePasses((module, passName) => {
  try {
    verify(module);
  } catch (error) {
    throw new Error(`after the pass ${passName}: ${error.message}`, { cause: error });
  }
});
