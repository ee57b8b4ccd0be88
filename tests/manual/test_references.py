"""What the manual points at exists, and each limit has its place in the manual."""

import re
from functools import cache
from itertools import pairwise
from urllib.parse import unquote, urlsplit

from skillgauge.commands.limit_options import option_name
from skillgauge_runtime.limits import Limits
from tests.manual.pages import PAGES, pages_with, tokens


def links(page):
    for token in tokens(page):
        for child in token.children or ():
            if address := child.attrs.get("href") or child.attrs.get("src"):
                yield address


@cache
def anchors(page):
    """As GitHub makes them from headings, and those written out in HTML."""
    headings = [title for start, title in pairwise(tokens(page)) if start.type == "heading_open"]
    titles = ["".join(child.content for child in heading.children) for heading in headings]
    written = re.findall(r'<a (?:id|name)="(.*?)"', page.read_text(encoding="utf-8"))
    return {*written, *(re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles)}


@pages_with()
def test_relative_links_and_anchors_resolve(page):
    def resolves(address):
        link = urlsplit(address)
        target = page.parent / unquote(link.path) if link.path else page
        return link.scheme or (target.exists() and (not link.fragment or link.fragment in anchors(target)))

    assert [address for address in set(links(page)) if not resolves(address)] == []


def test_the_readme_links_to_every_page():
    readme, *docs = PAGES
    assert {f"docs/{page.name}" for page in docs} <= set(links(readme))


def test_every_limit_is_stated():
    text = "".join(page.read_text(encoding="utf-8") for page in PAGES)
    assert [field for field in Limits._fields if f"`{option_name(field)}`" not in text] == []
