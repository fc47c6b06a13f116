#!/bin/sh
set -eu
test "$(sh feed.sh)" = "64 kg"
echo "ok: the total"
