"""What a person sees in the terminal: the table of scores, its footer and the progress bar."""

import sys
from pathlib import Path

import pytest
from conftest import HAM, write_lines
from rich.cells import cell_len

from keyword_filter.basics.numbers import rounded_percent
from keyword_filter.cli.printing_and_exit_codes import print_notices
from keyword_filter.output import progress_bar

BOLD_UNDERLINED = "\x1b[1;4m"
BOLD_UNDERLINED_RED = "\x1b[1;4;31m"


@pytest.mark.parametrize("width", [80, 120])
def test_the_table_lines_up_with_wide_characters(small, monkeypatch, width):
    monkeypatch.setenv("COLUMNS", str(width))
    table = small("score", "--text", "免费 💰 win " * 30, "--text", "win money urgent").out
    lines = [line.rstrip() for line in table.split("\n")]
    row_widths = [cell_len(line) for line in lines if line.endswith("spam")]
    assert len(row_widths) == 2
    assert row_widths[0] == row_widths[1]
    assert row_widths[0] <= width


def test_a_probability_is_never_shown_as_certain(small):
    table = small("score", "--text", "win money", "--prior", 0.9996).out
    assert ">99.9%" in table


@pytest.mark.parametrize(
    ("probability", "threshold", "shown"),
    [
        (0.9995, 0.9999, "99.95%"),
        (0.99999, 0.9999, ">99.99%"),
        (0.50004, 0.5, "50.004%"),
        (0.0, 0.5, "<0.1%"),
    ],
)
def test_a_probability_is_not_rounded_across_the_threshold(probability, threshold, shown):
    unsure_range = (threshold, threshold)
    assert rounded_percent(probability, unsure_range) == shown


def test_hits_are_highlighted_and_no_color_is_followed(small, monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    assert f"{BOLD_UNDERLINED_RED}money" in small("score", "--text", "my money").out

    monkeypatch.setenv("NO_COLOR", "1")
    assert f"{BOLD_UNDERLINED}money" in small("score", "--text", "my money").out


def test_hits_show_their_side_strongest_first(small):
    write_lines("ham.txt", [*HAM, "a, b"])
    write_lines("KeyWords.txt", ["free", ",", "win", "hello"])
    table = small("score", "--text", "free, win hello win").out
    assert '+win×2 -hello +free -","' in table


def test_the_footer_agrees_with_the_rows(small):
    with_unsure_range = small("score", "--text", "win money", "--unsure", "0.1:0.99").out
    assert "(spam if over 99% likely, ham if under 10%)" in with_unsure_range
    assert "Bernoulli naive Bayes" in with_unsure_range

    with_high_prior = small("score", "--text", "zzz", "--prior", 0.99).out
    assert "no keyword is never called spam" in with_high_prior


def test_rows_from_a_folder_name_their_file(small):
    Path("box").mkdir()
    write_lines("box/only.txt", ["win money"])
    assert "only.txt" in small("score", "box").out
    assert "only.txt" in small("evaluate", "--test-ham", "box", "--only", "mistakes").out


@pytest.mark.parametrize("command", ["score spam.txt", "keywords suggest"])
def test_the_progress_bar_draws(small, monkeypatch, command):
    # The bar is drawn only on a terminal, and normally only after a while.
    monkeypatch.setattr(progress_bar, "_SECONDS_BEFORE_BAR", -1)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setenv("TTY_COMPATIBLE", "1")
    monkeypatch.setenv("TERM", "xterm")
    result = small(*command.split())
    assert result.status == 0
    assert "━" in result.err


def test_on_a_terminal_a_notice_is_wrapped_between_words(monkeypatch, capsys):
    monkeypatch.setenv("COLUMNS", "12")
    monkeypatch.setattr("sys.stderr.isatty", lambda: True)
    print_notices("give --dry-run to try")
    assert capsys.readouterr().err == "give\n--dry-run to\ntry\n"
