from pathlib import Path

import pytest
from conftest import cases


@pytest.mark.parametrize("case", cases("r-script.jsonl"), ids=lambda case: case["case"])
def test_prints_what_r_printed(cli, case):
    for name, text in case["files"].items():
        Path(name).write_bytes(text.encode())
    result = cli("r-script")
    if case["printed"] is None:
        assert result.refused(".txt")
    else:
        assert float(result.out) == pytest.approx(case["printed"], abs=1e-9)
        assert "no probability" in result.err


def test_the_starter_list_is_valid_in_r(cli):
    assert cli("r-script").status == 0
