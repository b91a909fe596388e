import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from meclear_guard.local.weights import Weights, to_int8


@pytest.mark.parametrize(
    ("kind", "body"), [("F32", "0000c03f000000c0"), ("F16", "003e00c0"), ("BF16", "c03f00c0")]
)
def test_each_float_format_reads_as_float32(tmp_path, kind, body):
    entry = {"dtype": kind, "shape": [1, 2], "data_offsets": [0, len(body) // 2]}
    header = json.dumps({"w": entry}).encode()
    content = len(header).to_bytes(8, "little") + header + bytes.fromhex(body)
    (tmp_path / "model.safetensors").write_bytes(content)
    (tmp_path / "config.json").write_text("{}")

    values = Weights(tmp_path)["w"]

    assert (values.dtype, values.tolist()) == (np.float32, [[1.5, -2.0]])


@given(arrays(np.float32, (3, 5), elements=st.floats(-100, 100, width=32)))
def test_int8_is_within_half_a_step_of_each_weight(rows):
    small, scales = to_int8(rows.copy())

    step = np.abs(rows).max(axis=1, keepdims=True) / 127
    assert (np.abs(small / scales[:, None] - rows) <= 0.501 * step + 1e-29).all()
