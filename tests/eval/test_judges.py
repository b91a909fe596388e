import json

import pytest

from eval.corrections.__main__ import labelled, locomo_turns
from eval.corrections.__main__ import main as corrections
from eval.judges.__main__ import main as judges
from eval.judges.report import share, yeses
from meclear_guard.judges import Ruling
from meclear_guard.judges.suspects import may_correct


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


def test_the_corrections_report(tmp_path, capsys):
    session = [{"text": text} for text in ("Where do I live?", "In Paris.", "That's wrong.")]
    talk = {"conversation": {"session_1": session, "session_1_date_time": "8 May"}}
    (tmp_path / "locomo10.json").write_text(json.dumps([talk]))

    corrections(["--judge", "words", "--data", str(tmp_path)])

    assert "| LoCoMo turns ↓ | 3 | 33.3%" in capsys.readouterr().out


@pytest.mark.parametrize("main", [judges, corrections])
def test_missing_data_is_one_line(main, tmp_path, capsys):
    with pytest.raises(SystemExit):
        main(["--judge", "words", "--data", str(tmp_path)])
    assert "does not exist" in capsys.readouterr().err


def test_no_held_out_message_is_also_a_development_one():
    held, tuned = (set().union(*labelled(part).values()) for part in ("held-out", "development"))

    assert len(held) >= 100
    assert not held & tuned


def test_the_filter_passes_under_three_percent_of_friendly_talk(data):
    turns = locomo_turns(data)

    assert len(turns) == 5882
    assert sum(may_correct(turn.message, turn.answer) for turn in turns) < 0.03 * len(turns)
