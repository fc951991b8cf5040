import pytest
from mock_gpu import CLANG_GPU, GCC_GPU


@pytest.mark.parametrize("toolchain", [CLANG_GPU, GCC_GPU], ids=["clang", "gcc"])
def test_a_real_runtime_offloads_to_the_mock_and_gets_no_result(lab, measure, mock_gpu, toolchain):
    lab.site({"gpu": mock_gpu.toolchain(toolchain)})
    # libgomp joins small copies into one.
    lab.study({"setget": {"sizes": 10**5, "variants": "implicit", "languages": "c"}})
    (record,) = measure().values()
    assert (record["status"], record["samples"]) == ("wrong_answer", [])
    assert record["machine"] == "test (Stand-in GPU)"
    # The empty region at start-up, then set, kernel and get.
    assert len(mock_gpu.calls("launch")) == 4
    arrays = [call["call"] for call in mock_gpu.calls("h2d", "d2h") if call["bytes"] == 400_000]
    assert (arrays.count("h2d"), arrays.count("d2h")) == (5, 5)
