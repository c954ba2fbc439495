"""A hub, a sender and a worker, each a process of its own. `make demo` runs it."""

import json
import os
import subprocess
import sys
import tempfile

import soma_client
from soma import Envelope, Key, Refusal


def worker(address: str) -> None:
    with soma_client.connect(address) as hub:
        item = next(hub.subscribe("counter"))
        claim = hub.claim(item.envelope.id, "counter")
        assert claim is not None
        print(f"worker: woken by {claim.envelope.id}, verified: {claim.envelope.verify()[0]}")
        words = len(claim.envelope.input.split())
        hub.complete(claim.envelope.id, {"words": words})


def sender(address: str) -> None:
    with soma_client.connect(address, key=Key()) as hub:
        job = Envelope(goal="size the post", task="count the words", to="counter", sender="editor")
        job.input = "signed work goes in and results come out"
        print(f"sender: sent {hub.send(job).id}")
        done = hub.wait(job.id, timeout=30).envelope
        print(f"sender: {done.status}, with the result {done.result}")

        done.task = "count the letters"
        ok, reason = done.verify()
        print(f"sender: a tampered copy verifies: {ok} ({reason})")

        try:
            hub.send(Envelope(goal="size the post", task="count the words", token_budget=3))
        except Refusal as refusal:
            print(f"sender: refused with {refusal.status} ({refusal.reason})")


def main() -> None:
    python = [sys.executable, "-u"]
    serve = [*python, "-m", "soma_server.cli", "serve", "--json", "--port=0", "--grpc-port=0"]
    env = {name: value for name, value in os.environ.items() if not name.startswith("SOMA_")}
    with (
        tempfile.TemporaryDirectory() as home,
        subprocess.Popen(serve, env=env | {"SOMA_HOME": home}, stdout=subprocess.PIPE) as hub,
    ):
        try:
            assert hub.stdout is not None
            address = json.loads(hub.stdout.readline())["grpc"]
            print(f"hub:    listening on {address}", flush=True)
            with subprocess.Popen([*python, __file__, "worker", address], env=env) as working:
                try:
                    subprocess.run([*python, __file__, "sender", address], env=env, check=True)
                finally:
                    working.terminate()
        finally:
            hub.terminate()


if __name__ == "__main__":
    if len(sys.argv) == 1:
        main()
    else:
        {"worker": worker, "sender": sender}[sys.argv[1]](sys.argv[2])
