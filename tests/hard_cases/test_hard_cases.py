import json
from pathlib import Path

import numpy as np
import pytest

import covary
from tests.hard_cases.columns import build

CASES = json.loads(Path(__file__).with_name("cases.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_hard_case(case):
    def call():
        return getattr(covary, case["call"])(build(case["x"]), build(case["y"]), **case["options"])

    if "error" in case["expect"]:
        with pytest.raises(covary.DataError):
            call()
        return
    result = call()
    for name, expected in case["expect"].items():
        if name == "predict":
            got, wanted = result.predict(build(expected["x"])).estimate, expected["estimate"]
        else:
            got, wanted = getattr(result, name), expected
        if wanted is None:
            assert got is None, name
        else:
            np.testing.assert_allclose(got, wanted, rtol=case["rtol"], atol=0, err_msg=name)
    assert f"{result.n} pairs" in str(result)
    json.dumps(result.to_dict(), allow_nan=False)
