#!/bin/sh
# A shell script that delegates, asks a person, and holds no worker while it waits.
#
# `soma work` runs it three times for one envelope: at first, when the child has ended, and when
# the question is answered. Each run starts from the top, and nothing is done twice.
set -eu

if [ "${1:-}" = lead ]; then
    version=$(soma step version -- sh -c 'echo counted >>"$SOMA_HOME/log"; echo 1.4')
    notes=$(soma send --to writer --goal "ship $version" --task "notes for $version" \
        --child-key notes --wait --suspend)
    answer=$(soma ask "Publish '$notes'?" --option yes --option no --suspend)
    if [ "$answer" = yes ]; then echo "published: $notes"; else echo "kept back"; fi
    exit
fi

# The rest plays the other parts, in a home of its own.
for name in $(env | sed -n 's/^\(SOMA_[A-Z_]*\)=.*/\1/p'); do unset "$name"; done
SOMA_HOME=$(mktemp -d) SCRIPT=$0
export SOMA_HOME SCRIPT
soma work --agent lead --exec 'sh "$SCRIPT" lead' 2>/dev/null &
worker=$!
trap 'kill $worker; wait $worker; rm -r "$SOMA_HOME"' EXIT

id=$(soma send --from editor --to lead --goal "ship" --task "publish the release notes")

child=$(soma claim --agent writer --wait 60 | awk '$1 == "id" { print $2; exit }')
soma complete "$child" --text "Waiting is free now" >/dev/null

question=$(soma questions --agent editor --wait 60 | awk '$1 == "question" { print $2 }')
soma answer "$question" yes --agent editor >/dev/null

soma wait "$id" --timeout 60
echo "times that the step ran: $(grep -c counted "$SOMA_HOME/log")"
