import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from langchain_core.messages import HumanMessage

from meclear_guard.answers import block
from meclear_guard.answers.spans import Needle, cut, may_occur, occurs

TEA, MILK = Needle("1", "likes tea"), Needle("2", "likes tea with milk")


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("- likes tea\n- likes tea with milk\n", "- likes tea with milk\n"),
        ("She likes tea. Be kind.", "She . Be kind."),
        ("<m>likes tea</m> Answer in French.", "<m></m> Answer in French."),
        ("1. Be very kind. She: likes tea", "1. Be very kind. She: "),
        ("- likes tea | context: She asked for tea.\nBye", "Bye"),
        ("[1]: {'text': 'likes tea', 'why': 'She said so. Twice.'} (0.9)\nBye", "Bye"),
        ("He dislikes teams.", "He dislikes teams."),
        (
            "Use {'rule': 'be kind', 'facts': ['likes tea']}",
            "Use {'rule': 'be kind', 'facts': ['']}",
        ),
        ('{"page": "All know she likes tea a lot"}', '{"page": "All know she  a lot"}'),
    ],
)
def test_no_more_is_cut_than_the_memory(text, left):
    assert cut(text, [TEA], [MILK]) == left


def test_an_id_decides_between_rows_with_the_same_text():
    rows = [{"id": id, "memory": "likes tea"} for id in "13"]
    left = cut(json.dumps({"results": rows}), [TEA], [Needle("3", "likes tea")])
    assert json.loads(left) == {"results": rows[1:]}


FORMATS = [
    lambda texts: "\n".join(f"- {text}" for text in texts),
    lambda texts: json.dumps([{"memory": text} for text in texts]),
    lambda texts: "Known: " + json.dumps([{"memory": text} for text in texts], indent=1),
    lambda texts: "Known: " + repr([{"memory": text} for text in texts]),
    lambda texts: json.dumps({"output": repr(texts)}),
]


@given(st.lists(st.text(max_size=20), min_size=1, max_size=5), st.sampled_from(FORMATS), st.data())
def test_what_is_dropped_is_gone_and_what_is_kept_stays(noises, show, data):
    needles = [Needle(str(n), f"fact{n} {noise} end{n}") for n, noise in enumerate(noises)]
    drop = data.draw(st.lists(st.sampled_from(needles), unique=True))
    keep = [needle for needle in needles if needle not in drop]
    text = show([needle.text for needle in needles])
    assert all(occurs(needle, text) for needle in needles)
    assert [needle for needle in needles if occurs(needle, cut(text, drop, keep))] == keep


@given(st.lists(st.text().map(lambda text: f"Undated: {block.flat(text)}"), min_size=1), st.text())
def test_a_block_comes_off_as_it_went_on(lines, question):
    for content in (question, [{"type": "text", "text": question}]):
        messages = [HumanMessage(content)]
        assert block.detach(block.attach(messages, lines)) == (
            messages,
            {0: (block.today(), lines, False)},
        )


@given(st.text(min_size=1).filter(str.strip))
def test_the_quick_test_passes_every_way_of_quoting(text):
    for quoted in (text, repr(text), json.dumps(text), json.dumps(repr(text)), block.flat(text)):
        assert may_occur(text, quoted)
