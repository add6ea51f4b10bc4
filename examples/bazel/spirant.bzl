"""A rule that compiles one shader with Spirant, in a worker that stays warm between shaders."""

def _shader_impl(ctx):
    output = ctx.actions.declare_file(ctx.attr.out or ctx.label.name + ".spv")
    args = ctx.actions.args()
    args.add("compile")
    args.add(ctx.file.src)
    args.add("-o", output)
    args.add_all(ctx.attr.defines, before_each = "-D")
    args.add_all(ctx.attr.flags)

    # Bazel sends this file's lines to a worker. Elsewhere, as in remote execution, Spirant reads it.
    args.use_param_file("@%s", use_always = True)
    args.set_param_file_format("multiline")
    ctx.actions.run(
        executable = ctx.executable._spirant,
        arguments = ["worker", args],
        inputs = [ctx.file.src] + ctx.files.hdrs,
        outputs = [output],
        mnemonic = "Spirant",
        use_default_shell_env = True,
        execution_requirements = {"supports-workers": "1", "requires-worker-protocol": "json"},
    )
    return DefaultInfo(files = depset([output]))

shader = rule(
    implementation = _shader_impl,
    attrs = {
        "src": attr.label(allow_single_file = True, mandatory = True),
        "hdrs": attr.label_list(allow_files = True, doc = "The files that it includes."),
        "out": attr.string(doc = "Its suffix chooses the language. The default is NAME.spv."),
        "defines": attr.string_list(),
        "flags": attr.string_list(doc = "Any others of `spirant compile`."),
        "_spirant": attr.label(default = "//:spirant.sh", allow_single_file = True, executable = True, cfg = "exec"),
    },
)
