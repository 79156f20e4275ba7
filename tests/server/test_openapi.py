"""Schemathesis sends what the API's description allows and forbids, and checks each reply."""

import subprocess
import sys

import httpx

from askance.community.credentials import issue_token
from askance.store.tables.accounts import Account, Role
from tests.serving import served

CHECKS = [
    "not_a_server_error",
    "status_code_conformance",
    "content_type_conformance",
    "response_headers_conformance",
    "response_schema_conformance",
    "negative_data_rejection",
]


def test_the_api_keeps_to_its_description(database, database_url, knowledge, tmp_path):
    with database.transaction() as db:
        # Far from the small numbers that the run tries to revoke, demote and remove.
        ada = Account(id=70_913, name="ada", role=Role.ADMIN)
        token, secret = issue_token(db, ada, "test")
        token.id = 70_913
    headers = {"Authorization": f"Bearer {secret}"}
    with served(database_url) as server:
        for kind in ("notes", "questions"):
            post = {"site": "boots.example", "text": "Never shipped?"}
            httpx.post(f"{server.url}/api/v1/{kind}", json=post, headers=headers).raise_for_status()
        done = subprocess.run(
            [
                *(sys.executable, "-m", "schemathesis.cli", "run"),
                f"{server.url}/api/v1/openapi.json",
                f"--header=Authorization: Bearer {secret}",
                f"--checks={','.join(CHECKS)}",
                "--phases=examples,coverage,fuzzing",
                "--max-examples=10",
                "--exclude-operation-id=revoke_this_token",  # The run needs its token.
                "--seed=1",
                "--generation-database=none",
                "--suppress-health-check=all",
            ],
            cwd=tmp_path,
            capture_output=True,
            text=True,
        )
        assert httpx.get(f"{server.url}/api/v1/me", headers=headers).is_success
    assert done.returncode == 0, done.stdout + done.stderr
