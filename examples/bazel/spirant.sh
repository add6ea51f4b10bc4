#!/bin/sh
# Runs the installed Spirant. For remote execution, use a js_binary of rules_js in its place.
exec spirant "$@"
