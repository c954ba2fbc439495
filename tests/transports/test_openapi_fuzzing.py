"""Requests made up from schemas/openapi.json, valid and not. FUZZ_EXAMPLES makes a longer run."""

import os
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from soma_client.home import Home
from tests.support import ROOT, HubProcess, environment

CHECKS = "not_a_server_error,content_type_conformance,response_schema_conformance"


@pytest.mark.tools
@pytest.mark.timeout(1800)
def test_no_request_gets_a_server_error_or_a_reply_outside_the_schema(home, tmp_path):
    with HubProcess(home) as hub, socket.create_server(("127.0.0.1", 0)) as peer:
        token = Home(home).operator_token()
        command = [
            Path(sys.executable).with_name("schemathesis"),
            "run",
            ROOT / "schemas" / "openapi.json",
            f"--url={hub.url}",
            f"--header=Authorization: Bearer {token}",
            f"--checks={CHECKS}",
            f"--seed={os.environ.get('FUZZ_SEED', 1)}",
            f"--max-examples={os.environ.get('FUZZ_EXAMPLES', 15)}",
            "--phases=coverage,fuzzing",
            "--generation-database=none",
            "--suppress-health-check=all",
            "--max-redirects=0",
            "--no-shrink",
        ]
        settings = environment(
            home,
            SCHEMATHESIS_HOOKS=str(ROOT / "tests" / "support" / "fuzzing.py"),
            SOMA_URL=hub.grpc,
            SOMA_TOKEN=token,
            PEER_ADDRESS=f"127.0.0.1:{peer.getsockname()[1]}",
            no_proxy="127.0.0.1",
        )
        ran = subprocess.run(command, env=settings, cwd=tmp_path, capture_output=True, text=True)
        print(ran.stdout, ran.stderr, hub.log)
        assert ran.returncode == 0
        assert "Traceback" not in hub.log
        with hub.connect(token=token) as client:
            assert client.verify_history().ok
