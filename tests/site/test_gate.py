"""The gate, on a copy of the real library and worked match, with a cold and a warm cache."""

import shutil

import pytest
from browser.built_site import ROOT, run_python

PAGE, NOTEBOOK = "worked-match.md", "notebooks/worked-match.ipynb"
FAULTS = {
    "changed input": (
        "src/scoregrid/worked_match.py",
        ("home_advantage: float = 0.15", "home_advantage: float = 0.16"),
        "worked-match.md: changed: <<rates.home:.3f>> was 0.473, now 0.483",
    ),
    "changed formula": (
        "src/scoregrid/rates.py",
        ("variance / 2", "variance / 3"),
        "changed: <<uncertain.expected_home_goals:.3f>> was 1.637, now 1.627",
    ),
    "hand-typed number": (
        f"docs/{PAGE}",
        ("# The worked match\n", "# The worked match\nAmber win 44.96% of the time.\n"),
        "worked-match.md:2: hand-typed number 44.96%",
    ),
    "false claim": (
        f"docs/{PAGE}",
        ("uncertain.draw < fixed.draw", "uncertain.draw > fixed.draw"),
        "false claim: uncertain.draw > fixed.draw",
    ),
    "failing notebook cell": (
        f"docs/{NOTEBOOK}",
        ("match.log_rates()", "match.log_odds()"),
        "worked-match.ipynb:cell 5:1: AttributeError",
    ),
}


def build(folder, page):
    return run_python("-m", "mkdocs", "build", "--strict", cwd=folder, LIVEPAGES_ONLY=page)


@pytest.fixture(scope="module")
def warm_copy(tmp_path_factory):
    folder = tmp_path_factory.mktemp("gate")
    for name in ("src", "docs"):
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copy(ROOT / "mkdocs.yml", folder)
    built = build(folder, f"{PAGE},{NOTEBOOK}")
    assert built.returncode == 0, built.stdout
    return folder


@pytest.mark.parametrize("cache", ["warm", "cold"])
@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_fails_the_build(warm_copy, tmp_path, fault, cache):
    name, edit, message = FAULTS[fault]
    left_out = ["site"] if cache == "warm" else ["site", "pages"]
    folder = shutil.copytree(warm_copy, tmp_path / "copy", ignore=shutil.ignore_patterns(*left_out))
    assert (folder / ".cache/livepages/pages").exists() == (cache == "warm")
    (folder / name).write_text((folder / name).read_text("utf-8").replace(*edit), "utf-8")
    built = build(folder, NOTEBOOK if name.endswith(".ipynb") else PAGE)
    assert built.returncode != 0
    assert message in built.stdout
