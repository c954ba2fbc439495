"""Portkey's gateway and LiteLLM's proxy, which are installed under `.cache` on first use."""

import json
import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from bench import servers
from bench.peers.instant_model import MODEL

PORTKEY = "1.15.2"
LITELLM = "1.108.36"
_KEY = "sk-made-up-for-the-benchmark"
# LiteLLM would download these, in place of its own copies.
_FETCHED = (
    "MODEL_COST_MAP",
    "ANTHROPIC_BETA_HEADERS",
    "AUTOROUTER_PRESETS",
    "BLOG_POSTS",
    "POLICY_TEMPLATES",
)
# Portkey has no option for its address, and would listen on every interface.
_ON_LOOPBACK = (
    "data:text/javascript,import { Server } from 'node:net';"
    "const { listen } = Server.prototype;"
    "Server.prototype.listen = function (port, _, ready) {"
    " return listen.call(this, port, '127.0.0.1', ready) }"
)


class Target(NamedTuple):
    """Where a caller sends OpenAI's requests."""

    base_url: str
    headers: dict[str, str]


def bearer(key: str = _KEY) -> dict[str, str]:
    return {"authorization": f"Bearer {key}", "content-type": "application/json"}


@contextmanager
def _serving(command: list[str], port: int, **env: str) -> Iterator[str]:
    with servers.scratch() as home:
        env |= {"PATH": os.environ["PATH"], "HOME": str(home)}
        with servers.process(command, env=env, cwd=home, stdout=subprocess.DEVNULL):
            servers.await_port(port, 4 * servers.START_S)
            yield f"http://127.0.0.1:{port}/v1"


@contextmanager
def portkey(provider_url: str) -> Iterator[Target]:
    folder, port = servers.SCRATCH / f"portkey-{PORTKEY}", servers.free_port()
    start = folder / "node_modules/@portkey-ai/gateway/build/start-server.js"
    if not start.exists():
        flags = ["--prefix", str(folder), "--ignore-scripts", "--no-audit", "--no-fund"]
        subprocess.run(["npm", "install", *flags, f"@portkey-ai/gateway@{PORTKEY}"], check=True)
    command = ["node", "--import", _ON_LOOPBACK, str(start), f"--port={port}", "--headless"]
    routing = {"x-portkey-provider": "openai", "x-portkey-custom-host": provider_url}
    with _serving(command, port, NODE_ENV="production") as url:
        yield Target(url, bearer() | routing)


@contextmanager
def litellm(provider_url: str) -> Iterator[Target]:
    """One worker, as the others have, and no database, so it too keeps no budget."""
    folder, port = servers.SCRATCH / f"litellm-{LITELLM}", servers.free_port()
    start, config = folder / "bin/litellm", folder / "config.yaml"
    if not start.exists():
        uv = [sys.executable, "-m", "uv", "--quiet"]
        subprocess.run([*uv, "venv", "--clear", "--python", sys.executable, folder], check=True)
        package = f"litellm[proxy]=={LITELLM}"
        subprocess.run([*uv, "pip", "install", "--python", folder, package], check=True)
    route = {"model": f"openai/{MODEL}", "api_base": provider_url, "api_key": _KEY}
    config.write_text(json.dumps({"model_list": [{"model_name": MODEL, "litellm_params": route}]}))
    command = [str(start), f"--config={config}", "--host=127.0.0.1", f"--port={port}"]
    env = {"LITELLM_MODE": "PRODUCTION", "LITELLM_LOG": "ERROR", "LITELLM_MASTER_KEY": _KEY}
    env |= {f"LITELLM_LOCAL_{name}": "True" for name in _FETCHED}
    with _serving(command, port, **env) as url:
        yield Target(url, bearer())
