import pytest

from meclear_guard.judges.chat_reader import ChatReader
from tests.fakes import reader

SIGNS = {
    "none": ["Yes.", "Great, thanks!", "Yes, that's right. How much is it?"],
    "cue": ["No, I live in Oslo.", "Actually, I live in Oslo now.", "Forget my salary."],
    "possible": [
        "Thanks! Small thing though, Tom's my brother.",
        "Great. What can I cook as a vegan?",
        "Yes. Is Oslo cold?",
        "Sí, pero vivo en Oslo",
        "👎",
    ],
}


@pytest.mark.parametrize(("sign", "message"), [(s, m) for s in SIGNS for m in SIGNS[s]])
def test_only_a_plain_yes_is_not_read_and_a_cue_needs_no_answer_before_it(sign, message):
    assert ChatReader(reader()).sign(message, "") == sign
