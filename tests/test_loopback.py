import subprocess
import sys


def test_a_command_that_a_test_starts_is_guarded_too(escapes):
    # The event is only announced, so nothing is sent even if the guard is missing.
    program = "import sys; sys.audit('socket.gethostbyname', 'shop.example')"
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert "loopback only" in done.stderr and escapes.read_text() == "shop.example\n"
    escapes.write_text("")
