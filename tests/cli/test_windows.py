"""What Windows does differently: wildcards, closed pipes and redirected output."""

import errno
from pathlib import Path

from conftest import messages_of, run_process, write_lines

from keyword_filter.cli import app


def test_wildcards_are_expanded_where_no_shell_has(small):
    write_lines("b[1].msg", ["two"])
    write_lines("a.msg", ["one"])
    assert messages_of(small, "*.msg") == ["one", "two"]
    assert messages_of(small, "b[1].*") == ["two"]
    assert small("score", "*.gone").refused("*.gone")


def test_an_invalid_argument_on_writing_is_a_closed_pipe(monkeypatch, capsys):
    def fail(arguments):
        raise OSError(errno.EINVAL, "Invalid argument")

    monkeypatch.setattr(app, "_run_command", fail)
    monkeypatch.setattr("sys.platform", "win32")
    assert app.run(["score"]) == 141
    assert capsys.readouterr().err == ""


def test_a_redirected_table_keeps_its_signs(small, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    Path("m.txt").write_text("win → money", "utf-8")
    assert "→" in run_process("score", "m.txt").out.decode()
