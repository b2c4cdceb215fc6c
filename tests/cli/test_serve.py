import json
import os
import subprocess
import sys

import pytest

from bt.recording import Recording


@pytest.mark.parametrize("ending", ["end of input", "terminate"] if os.name == "posix" else ["end of input"])
def test_each_answer_comes_at_once_and_the_recording_is_finished(tmp_path, ending):
    (tmp_path / "t.yaml").write_text("root: {name: Greet, do: greet}")
    (tmp_path / "chatty.py").write_text(
        "import bt\nprint('loading')\nbt.register_action('greet', lambda context: print(context.command('hello')))"
    )
    command = [sys.executable, "-m", "bt", "serve", "t.yaml", "--plugin", "chatty", "--record", "r"]
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen(command, cwd=tmp_path, bufsize=0, **pipes) as server:
        for number in (1, 2):
            server.stdin.write(b'oops\n{"agent": "a", "team": "blue"}\n')
            assert "error" in json.loads(server.stdout.readline())
            assert json.loads(server.stdout.readline())["commands"] == [{"name": "hello", "args": {}, "id": number}]
        server.terminate() if ending == "terminate" else server.stdin.close()
        assert server.wait() == (130 if ending == "terminate" else 0)
        assert not server.stdout.read() and b"Traceback" not in server.stderr.read()
    recording = Recording(tmp_path / "r")
    assert recording.finished and (recording.agent("a").side, recording.agent("a").ticks) == ("blue", range(2))
