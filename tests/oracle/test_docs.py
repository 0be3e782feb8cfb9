"""The pages that are generated."""

import subprocess

import pytest
from harness import BINARY, ROOT


@pytest.mark.any_build
def test_the_operator_table_is_current():
    table = subprocess.check_output([BINARY.with_name("operator_table")], encoding="utf-8")
    is_current = table == (ROOT / "docs" / "operators.md").read_text(encoding="utf-8")
    assert is_current, "run: build/operator_table > docs/operators.md"
