import subprocess
import sys


def test_a_reader_that_stops_early_causes_no_traceback(tmp_path):
    (tmp_path / "long.txt").write_text("".join(f"Entry {n} {'x' * 80}\n" for n in range(3000)))
    command = [sys.executable, "-m", "bot", "table", str(tmp_path / "long.txt")]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.readline().startswith(b"long")
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)
