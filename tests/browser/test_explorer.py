import math
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

import scoregrid as sg
from scoregrid.worked_match import WorkedMatch

OPENING = ["44.96%", "26.09%", "28.95%"]
AMBER = WorkedMatch().log_rates().home_rate


@pytest.fixture
def explore(open_tab, origin):
    def open_explorer(query="", **options):
        tab = open_tab(**options)
        tab.goto(f"{origin}explore/{query}")
        expect(tab.get_by_label("Doubt")).to_be_enabled()
        return tab

    return open_explorer


def texts(tab, selector):
    return tab.locator(f".explorer {selector}").all_text_contents()


def check(tab, home=AMBER, away=1.25, rho=-0.08, doubt=1):
    """Everything on show is what the library gives for these settings."""
    spread = (doubt**2 * part for part in (0.04, 0.0225, 0.01))
    rates = sg.LogRates(math.log(home), math.log(away), *spread)
    forecast = sg.live_uncertain_probabilities(rates, rho)
    cells = forecast.grid().cells[:6, :6].ravel()
    settings = [f"{value:.2f}".replace("-", "−") for value in (home, away, rho)]
    assert texts(tab, ".setting") == [*settings, f"× {doubt}"]
    assert texts(tab, ".chance") == [f"{chance:.2%}" for chance in forecast.outcomes]
    assert texts(tab, "td") == [f"{100 * cell:.1f}" if cell >= 5e-4 else "·" for cell in cells]
    goals = forecast.expected_home_goals, forecast.expected_away_goals
    assert texts(tab, ".goals") == [f"{side:.2f}" for side in goals]
    assert texts(tab, ".beyond") == [f"{1 - cells.sum():.1%}"]
    widths = [part.bounding_box()["width"] for part in tab.locator(".bar > span").all()]
    assert [width / sum(widths) for width in widths] == pytest.approx(forecast.outcomes, abs=1e-3)
    paints = tab.locator(".scores td").evaluate_all(
        "cells => cells.map(cell => getComputedStyle(cell).backgroundColor)"
    )
    shades = [float(paint.rpartition("/")[2].strip(" )")) for paint in paints]
    assert shades == pytest.approx(0.03 + 0.42 * cells / cells.max(), abs=0.01)
    assert tab.faults == []


def test_it_opens_on_the_worked_match(explore):
    tab = explore()
    assert texts(tab, ".chance") == OPENING
    check(tab)


def test_the_keyboard_moves_every_slider_and_the_address_keeps_them(explore):
    tab, settings = explore(), {}
    tab.get_by_label("Amber’s rate").focus()
    moves = [("home", "End", 3), ("away", "ArrowLeft", 1), ("rho", "Home", -0.24)]
    for name, key, value in [*moves, ("doubt", "ArrowRight", 2)]:
        tab.keyboard.press(key)
        settings[name] = value
        check(tab, **settings)
        tab.keyboard.press("Tab")
    assert urlsplit(tab.url).query == "home=3&away=1&rho=-0.24&doubt=2"
    assert tab.get_by_label("Doubt").get_attribute("aria-valuetext") == "× 2"
    check(explore(f"?{urlsplit(tab.url).query}"), **settings)

    tab.keyboard.press("Enter")
    check(tab)
    assert urlsplit(tab.url).query == ""


def test_a_finger_drags_a_slider_with_everything_in_view(explore):
    tab = explore(width=375, has_touch=True, is_mobile=True)
    assert tab.locator(".explorer").bounding_box()["height"] < 560
    slider = tab.get_by_label("Blue’s rate")
    slider.scroll_into_view_if_needed()
    box, screen = slider.bounding_box(), tab.context.new_cdp_session(tab)
    for kind, share in [("touchStart", 0.33), ("touchMove", 0.6), ("touchMove", 1)]:
        point = {"x": box["x"] + share * box["width"], "y": box["y"] + box["height"] / 2}
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [point]})
    expect(slider).to_have_attribute("aria-valuetext", "3.00")
    check(tab, away=3)
    screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    tab.wait_for_url("**/?away=3")


def test_a_bad_address_falls_back_setting_by_setting(explore):
    tab = explore("?home=<b>&away=2.00&rho=&doubt=99&other=kept#exercises")
    check(tab, away=2)
    assert tab.url.endswith("/?away=2&other=kept#exercises")


def test_a_button_in_the_text_sets_up_its_experiment(explore):
    tab = explore("?home=3")
    tab.get_by_role("button", name="Start from certainty").click()
    check(tab, doubt=0)
    assert texts(tab, ".change") == ["−0.22", "+0.32", "−0.10"]
    expect(tab.get_by_label("Doubt")).to_be_focused()
    expect(tab.locator(".explorer .bar")).to_be_in_viewport()


def test_without_javascript_it_shows_the_opening_frame(explore, open_tab, origin):
    scripted, plain = explore(), open_tab(java_script_enabled=False)
    plain.goto(origin + "explore/")
    for part in (".chance", "td", ".footnote", ".setting"):
        assert texts(plain, part) == texts(scripted, part)
    assert plain.get_by_label("Doubt").is_disabled()
    assert plain.locator("button[data-explore] >> visible=true").count() == 0


def test_missing_frames_leave_the_opening_frame_and_say_so(open_tab, origin):
    tab = open_tab()
    tab.route("**/frames.json", lambda route: route.abort())
    tab.goto(origin + "explore/?home=3")
    expect(tab.locator(".trouble")).to_be_visible()
    assert texts(tab, ".chance") == OPENING
