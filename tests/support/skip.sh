#!/bin/sh
# Stands for a test that could not be built here, so that it is counted as skipped, with its reason.
echo "$@"
exit 77
