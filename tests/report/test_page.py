"""The HTML page, in a real browser."""

import shutil

import pytest

from skillgauge.report.merge import merge
from skillgauge.report.page import page
from skillgauge.spec.catalog import catalog
from tests.report.samples import FAILED, MEMORY_MUST, MUST, OTHER_MUST, SHOULD, case_id, hostile_run, run_two

pytestmark = pytest.mark.slow

CONTRAST = """() => {
  const light = (color) => color.match(/[\\d.]+/g).slice(0, 3).map((c) => c / 255)
    .map((c) => (c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4))
    .reduce((sum, c, i) => sum + c * [0.2126, 0.7152, 0.0722][i], 0.05);
  const behind = (element) => {
    const color = getComputedStyle(element).backgroundColor;
    return color === "rgba(0, 0, 0, 0)" ? behind(element.parentElement) : color;
  };
  const ratios = [...document.querySelectorAll("h1, p, a, small, pre, .pill")]
    .map((element) => light(getComputedStyle(element).color) / light(behind(element)));
  return { least: Math.min(...ratios.map((r) => Math.max(r, 1 / r))), page: light(behind(document.body)) };
}"""


@pytest.fixture(scope="module")
def browser():
    program = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if not program:
        pytest.skip("needs Chromium on PATH")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def show(browser, tmp_path):
    """Opens a page, which must then load nothing else and report no error."""
    path, requests, errors, tabs = tmp_path / "index.html", [], [], []

    def show(report=None, **options):
        report = report or run_two({MUST: FAILED, SHOULD: FAILED}, {MEMORY_MUST: FAILED})
        path.write_text(page(report), "utf-8")
        tabs.append(tab := browser.new_page(**options))
        tab.on("request", lambda request: requests.append(request.url))
        tab.on("console", lambda message: errors.append(message.text))
        tab.on("pageerror", errors.append)
        tab.goto(path.as_uri())
        return tab

    yield show
    for tab in tabs:
        tab.close()
    assert (requests, errors) == ([path.as_uri()], [])


def row(tab, id):
    return tab.locator(f'[id="{id}"]')


def test_verdicts_matrix_and_failure_need_no_script(show):
    tab = show(java_script_enabled=False)
    assert tab.inner_text("h1") == "Not conformant"
    skills = tab.locator("#verdicts tr", has_text="skills")
    assert skills.locator(".pill").all_inner_texts() == ["not-conformant", "conformant"]
    assert row(tab, f"r-{MUST}").locator(".pill").all_inner_texts() == ["fail", "pass"]
    failure = tab.inner_text("#f-1")
    for text in (catalog()[MUST].statement.replace("`", ""), FAILED["transcript"][0].text):
        assert text in failure
    assert all(FAILED[key].strip() in failure for key in ("expected", "actual", "fixture", "stderr", "rerun"))


def test_the_filter(show):
    tab = show()
    shown = tab.locator("#requirements [data-item]:visible b")
    everything = shown.count()
    tab.select_option("select", "fail")
    assert shown.all_inner_texts() == [MUST, MEMORY_MUST]
    tab.fill("input", "  MEMORY must ")
    assert shown.all_inner_texts() == [MEMORY_MUST]
    assert tab.locator("#findings details:visible").count() == tab.locator(".heading:visible").count() == 1
    tab.fill("input", "no such words")
    assert tab.is_visible("#nothing") and not tab.is_visible("#requirements")
    tab.fill("input", "")
    tab.select_option("select", "")
    assert shown.count() == everything


def test_links_lead_both_ways_even_past_the_filter(show):
    tab = show()
    links = "[...document.links].map((a) => decodeURIComponent(a.hash.slice(1)))"
    assert tab.evaluate(f"{links}.filter((id) => !document.getElementById(id))") == []
    tab.fill("input", " ".join(catalog()[OTHER_MUST].statement.replace("`", "").split()))
    assert not row(tab, f"c-{case_id(OTHER_MUST)}").is_visible()
    row(tab, f"r-{OTHER_MUST}").locator("a").click()
    assert tab.get_attribute(":target", "id") == f"c-{case_id(OTHER_MUST)}" and tab.is_visible(":target")
    tab.click(":target .links a")
    assert tab.get_attribute(":target", "id") == f"r-{OTHER_MUST}"
    assert not tab.is_visible("#f-3 dl")
    row(tab, f"c-{case_id(SHOULD)}").locator("td a").click()
    assert tab.is_visible("#f-3 dl")


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_text_is_readable_in_both_schemes(show, scheme):
    measured = show(hostile_run(), color_scheme=scheme).evaluate(CONTRAST)
    assert measured["least"] >= 4.5
    assert (measured["page"] > 0.5) == (scheme == "light")


@pytest.mark.parametrize("width", [320, 768, 940])
def test_nothing_scrolls_sideways(show, width):
    wide = run_two({MUST: FAILED | {"actual": "x" * 999}})
    tab = show(merge([(label, wide) for label in "abc"]), viewport={"width": width, "height": 700})
    assert tab.evaluate("document.documentElement.scrollWidth") <= width
    box = row(tab, f"r-{MUST}").locator(".pill").last.bounding_box()
    assert box["x"] + box["width"] <= width


def test_hostile_text_is_shown_and_does_nothing(show):
    tab = show(hostile_run())
    assert tab.title() == "skillgauge: not-conformant"
    assert (tab.locator("img").count(), tab.locator("script").count()) == (0, 1)
    assert "</pre></script><img src=x" in tab.inner_text("#f-1 pre >> nth=0")


def test_the_policy_would_stop_markup_that_got_in(browser):
    tab = browser.new_page()
    tab.set_content(page(run_two()).replace("<main>", "<main><script>document.title = 'ran'</script>"))
    assert tab.title() == "skillgauge: conformant" and tab.is_visible("#filter")
