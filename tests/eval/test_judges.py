import json

import pytest

from eval.judges.__main__ import main as judges
from eval.judges.report import share, yeses
from meclear_guard.judges import Ruling


def test_rates_carry_wilson_intervals_and_leave_failures_out():
    assert share(0, 10) == "0.0% [0.0, 27.8]"
    assert yeses([Ruling("yes"), Ruling("unsure"), Ruling("failed")]).startswith("50.0%")
    assert yeses([Ruling("failed")]) == "n/a, 1 failed"


def test_the_judges_report(tmp_path, capsys):
    case = {"question": "Where does Ana live?", "reference": "Oslo", "accepted_votes": 3}
    rows = [{**case, "kind": "wrong_vague", "answer": "Up north"}]
    rows += [{**case, "kind": "model_answer", "answer": "In Oslo."}]
    (tmp_path / "judged-answers.jsonl").write_text("\n".join(map(json.dumps, rows)))

    judges(["--judge", "words", "--data", str(tmp_path)])

    printed = capsys.readouterr().out
    assert "| Agrees: vague wrong answers ↓ | 1 | 0.0%" in printed
    assert "| Agrees: references in sentences ↑ | 1 | 100.0%" in printed


def test_missing_data_is_one_line(tmp_path, capsys):
    with pytest.raises(SystemExit):
        judges(["--judge", "words", "--data", str(tmp_path)])
    assert "does not exist" in capsys.readouterr().err
