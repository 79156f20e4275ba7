"""Schemathesis sends what the API's description allows and forbids, and checks each reply."""

import subprocess
import sys

from tests.serving import bearer, served

CHECKS = [
    "not_a_server_error",
    "status_code_conformance",
    "content_type_conformance",
    "response_headers_conformance",
    "response_schema_conformance",
    "negative_data_rejection",
]


def test_the_api_keeps_to_its_description(database, database_url, knowledge, tmp_path):
    [(header, token)] = bearer(database, "ada", "admin").items()
    with served(database_url) as server:
        done = subprocess.run(
            [
                *(sys.executable, "-m", "schemathesis.cli", "run"),
                f"{server.url}/api/v1/openapi.json",
                f"--header={header}: {token}",
                f"--checks={','.join(CHECKS)}",
                "--phases=examples,coverage,fuzzing",
                "--max-examples=10",
                "--seed=1",
                "--generation-database=none",
                "--suppress-health-check=all",
            ],
            cwd=tmp_path,
            capture_output=True,
            text=True,
        )
    assert done.returncode == 0, done.stdout + done.stderr
