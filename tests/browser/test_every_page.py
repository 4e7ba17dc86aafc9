import gzip
import re
from pathlib import Path
from urllib.parse import unquote, urldefrag

import pytest
from axe_playwright_python.sync_playwright import Axe

from livepages.standalone import render_page
from livepages.theme import Theme
from scoregrid.plots import theme

UNFOLD = "document.querySelectorAll('article details').forEach(fold => fold.open = true)"
SETTLE = "new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))"
PROSE = """() => {
  const copy = document.querySelector('article, main.live').cloneNode(true);
  copy.querySelectorAll('pre, code, script, style').forEach(element => element.remove());
  return copy.textContent;
}"""
VISIBLE_CHARTS = """[...document.querySelectorAll('figure.chart')].map(figure =>
  [...figure.querySelectorAll('img')]
    .filter(image => image.checkVisibility() && image.naturalWidth && image.alt)
    .map(image => image.className).join())"""


def faults_of(tab, scheme):
    tab.evaluate(UNFOLD)
    tab.evaluate(SETTLE)
    faults = [
        f"raw: {raw}"
        for raw in re.findall(
            r"\\[(\[a-zA-Z]\w*|\$\$|<<|Livepages(?:block|inline)", tab.evaluate(PROSE)
        )
    ]
    if tab.evaluate("document.documentElement.scrollWidth > document.documentElement.clientWidth"):
        faults.append("scrolls sideways")
    faults += [f"chart shows {c!r}" for c in tab.evaluate(VISIBLE_CHARTS) if c != f"{scheme}-chart"]
    for finding in Axe().run(tab).response["violations"]:
        if finding["impact"] in ("serious", "critical"):
            faults.append(f"{finding['id']}: {[node['html'] for node in finding['nodes'][:3]]}")
    faults += tab.faults
    tab.faults.clear()
    return faults


@pytest.mark.parametrize("width", [375, 1280])
@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_every_page_is_sound(open_tab, addresses, scheme, width):
    tab = open_tab(width, color_scheme=scheme, reduced_motion="reduce")
    faults = []
    for address in addresses:
        tab.goto(address)
        faults += [f"{address}: {fault}" for fault in faults_of(tab, scheme)]
    assert not faults, "\n".join(faults)


def test_the_checks_notice_a_bad_page(open_tab, origin):
    tab = open_tab(375)
    tab.goto(origin)
    bad = r'<p style="width: 900px">\(x\)</p><img src="missing.png">'
    with tab.expect_response("**/missing.png"):
        tab.locator("article").evaluate("(page, bad) => page.innerHTML += bad", bad)
    found = "\n".join(faults_of(tab, "dark"))
    for fault in ("raw:", "scrolls sideways", "chart shows", "image-alt", "404"):
        assert fault in found


def test_no_link_is_broken(open_tab, addresses, origin, site):
    tab = open_tab()
    anchors, links = {}, set()
    for address in addresses:
        tab.goto(address)
        anchors[address] = tab.evaluate("[...document.querySelectorAll('[id]')].map(e => e.id)")
        links |= set(tab.evaluate("[...document.links].map(link => link.href)"))
    for target, anchor in (urldefrag(link) for link in links if link.startswith(origin)):
        assert target in anchors or (site / unquote(target.removeprefix(origin))).is_file(), target
        assert not anchor or unquote(anchor) in anchors[target], f"{target}#{anchor}"


def test_no_page_transfers_more_than_500_kb(open_tab, addresses, origin, site):
    for address in addresses:
        tab, requested = open_tab(), set()
        tab.context.on("request", lambda request, seen=requested: seen.add(request.url))
        tab.goto(address, wait_until="networkidle")
        paths = [site / unquote(url.removeprefix(origin)) for url in requested]
        files = [path / "index.html" if path.is_dir() else path for path in paths]
        assert 20_000 < sum(len(gzip.compress(f.read_bytes())) for f in files) <= 500_000, address
        tab.close()


def test_pages_read_without_javascript(open_tab, addresses):
    scripted, plain = open_tab(), open_tab(java_script_enabled=False)
    for address in addresses:
        for tab in (scripted, plain):
            tab.goto(address)
        # Controls may need scripts; paragraphs, tables, formulas and charts may not.
        for selector in ("article > :is(p, h2)", "article table", "math", "figure.chart img"):
            counts = [
                tab.locator(f"{selector} >> visible=true").count() for tab in (scripted, plain)
            ]
            assert counts[0] <= counts[1], (address, selector)


def test_search_finds_quadrature(open_tab, origin):
    tab = open_tab()
    tab.goto(origin, wait_until="networkidle")
    tab.locator(".md-search__input").press_sequentially("quadrature", delay=30)
    result = tab.locator(".md-search-result a[href*='worked-match/']", has_text="quadrature").first
    assert "quadrature" in result.text_content()


def test_formulas_are_typeset_in_the_shared_colours_and_fit_a_phone(open_tab, origin):
    tab = open_tab(375, color_scheme="dark")
    tab.goto(origin + "worked-match/")
    assert tab.evaluate("document.fonts.ready.then(fonts => [...fonts].map(f => f.status))") == [
        "loaded"
    ]
    top, bottom = (part.bounding_box() for part in tab.locator("mfrac").first.locator("> *").all())
    assert top["y"] + top["height"] <= bottom["y"]
    widths = tab.locator(".formula").evaluate_all(
        "all => all.map(f => f.scrollWidth - f.clientWidth)"
    )
    assert set(widths) == {0}
    colour = "element => getComputedStyle(element).color"
    in_formula = tab.locator("math [style*='colour-home']").first.evaluate(colour)
    expected = f"rgb{tuple(bytes.fromhex(theme.COLOURS['home'][1][1:]))}"
    assert in_formula == tab.locator("strong.home").first.evaluate(colour) == expected


def test_code_is_folded_and_one_click_away(open_tab, origin):
    tab = open_tab(java_script_enabled=False)
    tab.goto(origin + "worked-match/")
    fold = tab.locator("details.code").first
    assert not fold.locator("pre").is_visible()
    fold.locator("summary").click()
    assert "WorkedMatch()" in fold.locator("pre").inner_text()


def test_a_dark_page_prints_light(open_tab, origin):
    tab = open_tab(color_scheme="dark")
    tab.goto(origin + "worked-match/")
    tab.emulate_media(media="print")
    assert set(tab.evaluate(VISIBLE_CHARTS)) == {"light-chart"}


def test_the_home_page_fits_one_screen(open_tab, origin):
    tab = open_tab()
    tab.goto(origin)
    ways = tab.locator(".ways").bounding_box()
    assert ways["y"] + ways["height"] <= 720


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_a_standalone_page_is_sound(open_tab, tmp_path, scheme):
    source = Path(__file__).parents[2] / "docs" / "worked-match.md"
    page = render_page(source, {}, theme=Theme(theme.COLOURS, theme.CHART_STYLE))
    (tmp_path / "page.html").write_text(page, "utf-8")
    tab = open_tab(375, color_scheme=scheme)
    tab.goto((tmp_path / "page.html").as_uri())
    assert faults_of(tab, scheme) == []
