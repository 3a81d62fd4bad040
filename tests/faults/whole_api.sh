#!/bin/sh
# The tour calls every function that returns a status.
set -eu
tour=$1
shift
functions=$(sed -n 's/^GPUSHIM_API gpushim_status \(gpushim_[a-z0-9_]*\)(.*/\1/p' "$@")
[ -n "$functions" ]
for function in $functions; do
  grep -q "$function(" "$tour" || {
    echo "$tour does not call $function"
    exit 1
  }
done
