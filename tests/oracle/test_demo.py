"""The example that `make demo` runs."""

from harness import ROOT


def test_the_demo_reads_its_picture(rushlight):
    picture = (ROOT / "examples" / "digits.txt").read_text()
    assert "31415926" in rushlight.command("run", ROOT / "examples" / "digits.pt", picture).stdout
