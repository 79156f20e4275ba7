"""Schemathesis sends what the API's description allows and forbids, and checks each reply."""

import subprocess
import sys

import httpx

from tests.serving import bearer, served

CHECKS = [
    "not_a_server_error",
    "status_code_conformance",
    "content_type_conformance",
    "response_headers_conformance",
    "response_schema_conformance",
    "negative_data_rejection",
]
# These may take the run's own power away, after which it would see only refusals.
LAST = "revoke_token|revoke_this_token|set_member_role|remove_member"


def fuzz(api, headers, choice, folder):
    done = subprocess.run(
        [
            *(sys.executable, "-m", "schemathesis.cli", "run", f"{api}/openapi.json", choice),
            f"--header=Authorization: {headers['Authorization']}",
            f"--checks={','.join(CHECKS)}",
            "--phases=examples,coverage,fuzzing",
            "--max-examples=10",
            "--seed=1",
            "--generation-database=none",
            "--suppress-health-check=all",
        ],
        cwd=folder,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr


def test_the_api_keeps_to_its_description(database, database_url, knowledge, tmp_path):
    ada = bearer(database, "ada", "admin")
    with served(database_url) as server:
        api = f"{server.url}/api/v1"
        for kind in ("notes", "questions"):
            post = {"site": "boots.example", "text": "Never shipped?"}
            httpx.post(f"{api}/{kind}", json=post, headers=ada).raise_for_status()
        fuzz(api, ada, f"--exclude-operation-id-regex={LAST}", tmp_path)
        assert httpx.get(f"{api}/members", headers=ada).is_success
        fuzz(api, bearer(database, "bo", "admin"), f"--include-operation-id-regex={LAST}", tmp_path)
