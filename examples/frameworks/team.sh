#!/bin/sh
# A research team under one budget: a lead and three workers, each on another framework.
# None of them counts tokens or saves its progress, and any may be killed and started again.
#
# It uses your running hub, which needs the provider `openai`. Run `npm install` in clients/ts and
# then in writer/ first. Give it the question, and it prints the report and what each agent spent.
set -eu
question=${1:?give the team a question}
cd "$(dirname "$0")"

workers=
trap 'kill $workers; wait' EXIT
trap 'exit 130' INT TERM
for program in langgraph_worker.py pydantic_ai_worker.py openai_agents_worker.py; do
    python "$program" &
    workers="$workers $!"
done
node writer/writer.ts &
workers="$workers $!"

id=$(soma send --to lead --goal "$question" --task "have it researched, checked and written up" \
    --max-cost 1)
soma wait "$id"
soma tree "$id"
