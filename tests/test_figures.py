from lab import CLANG_CPU, GCC_HOST, edit


def test_the_compiler_figure_draws_its_ceiling_and_explains_each_missing_bar(lab):
    edit(lab.copy_program("stream") / "c/loop.c", "c[i] = a[i];", "c[i] = 0;")
    lab.site({"gcc": GCC_HOST, "clang": CLANG_CPU, "cray": {"family": "cray"}})
    lab.study({"stream": {"sizes": 1000, "languages": "c"}}, max_samples=6)
    lab.run()
    figures = {path.name: path.read_bytes() for path in (lab.results / "figures").iterdir()}
    svg = figures["stream-compilers.svg"].decode()
    for text in (
        "simd, clang (n=6)",
        "memcpy on all host threads",
        "wrong answer: ",
        "not a GPU result",
    ):
        assert text in svg
    assert "cray (cc is GCC" in svg
    assert svg.index("managed, clang") < svg.index("tuned, gcc")

    lab.run("--forcerun", "draw")
    assert {path.name: path.read_bytes() for path in (lab.results / "figures").iterdir()} == figures


def test_a_gpu_gets_panels_and_a_ceiling_of_its_own(lab, stand_in):
    nvhpc = stand_in("nvhpc", {"nvc": "nvc 25.1-0 64-bit"})
    lab.site({"gcc": GCC_HOST, "nvhpc": nvhpc}, gpu={"peak_gb_per_second": 4000})
    lab.study({"transpose": {"sizes": 40, "languages": "c"}})
    lab.run()
    svg = (lab.results / "figures/transpose-compilers.svg").read_text()
    order = [
        "GPU): GPU -->",
        "GPU): CPU, not a GPU result",
        "peak, as the site states it (4,000)",
        "memcpy on all",
    ]
    assert sorted(order, key=svg.index) == order
    assert svg.count("peak, as the site") == svg.count("memcpy on all") == 1
