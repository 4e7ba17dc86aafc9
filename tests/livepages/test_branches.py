import pytest

from livepages.branches import chosen_lines
from livepages.errors import PageError
from livepages.standalone import render_page
from livepages.theme import Theme

NESTED = """<<if x is None>>
none
<<elif x > 1>>
<<if x > 2>>
huge
<<else>>
big
<<end>>
<<elif x > 0>>
small
<<end>>
always"""


@pytest.mark.parametrize(
    ("x", "kept"), [(None, {2: "none"}), (3, {5: "huge"}), (2, {7: "big"}), (1, {10: "small"})]
)
def test_only_the_first_true_branch_is_kept(x, kept):
    assert chosen_lines(NESTED, {"x": x}) == kept | {12: "always"}


@pytest.mark.parametrize(
    ("text", "line", "reason"),
    [
        ("a\n<<else>>", 2, "no <<if>>"),
        ("a\n<<if True>>\nb", 2, "no <<end>>"),
        ("<<if y>>\n<<end>>", 1, "NameError"),
        ("<<if False>>\na\n<<end>>\n<<y>>", 4, "NameError"),
    ],
)
def test_errors_name_the_line_of_the_source(tmp_path, text, line, reason):
    (tmp_path / "p.md").write_text(text)
    with pytest.raises(PageError, match=reason) as caught:
        render_page(tmp_path / "p.md", {}, theme=Theme())
    assert caught.value.line == line


def test_a_formula_keeps_its_full_stop(tmp_path):
    (tmp_path / "p.md").write_text(r"It is \(x\). So")
    assert "</math>.</span> So" in render_page(tmp_path / "p.md", {}, theme=Theme())
