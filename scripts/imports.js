// esbuild plugins that change what an import in a bundle gives.

/** Leaves imports that match `filter` to another of the bundles. */
export const sharing = (filter, path) => ({
  name: "sharing",
  setup: (build) => build.onResolve({ filter }, () => ({ path, external: true })),
});

/**
 * Libraries load these modules of Node's at once, which takes a tenth of a short run. Commander
 * spawns only for features that we do not use. write-file-atomic puts the thread's id in the name
 * of a temporary file, beside an output that only one thread writes.
 */
const UNUSED_BY_LIBRARIES = {
  "node:child_process": "module.exports = {};",
  worker_threads: "exports.threadId = 0;",
};

export const withoutUnused = {
  name: "without-unused",
  setup(build) {
    build.onResolve({ filter: /./ }, ({ path, importer }) =>
      Object.hasOwn(UNUSED_BY_LIBRARIES, path) &&
      /node_modules.(?:commander|write-file-atomic)/.test(importer)
        ? { path, namespace: "unused" }
        : undefined,
    );
    build.onLoad({ filter: /./, namespace: "unused" }, ({ path }) => ({
      contents: UNUSED_BY_LIBRARIES[path],
    }));
  },
};
