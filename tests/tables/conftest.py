import json

import pytest

from lassopath.cli import main


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*arguments, status=0):
        try:
            code = main([str(argument) for argument in arguments])
        except SystemExit as stop:
            code = stop.code
        out, run.stderr = capsys.readouterr()
        assert code == status, run.stderr
        if status:
            assert out == ""
            assert run.stderr.count("\n") == 1
            return run.stderr
        return json.loads(out) if "--json" in arguments else out

    return run
