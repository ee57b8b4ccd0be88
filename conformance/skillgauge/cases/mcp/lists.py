"""What the lists of tools and of resources have in common: a capability, and pages."""

from contextlib import suppress
from functools import partial

from skillgauge.cases.mcp.rule import described, expect_error, rule, unbroken
from skillgauge.cases.mcp.visit import FEATURES, Listing, Visit
from skillgauge.client.connection import INVALID_PARAMS
from skillgauge.client.errors import EndlessList, HttpRefusal, NoAnswer
from skillgauge.client.record import Rule
from skillgauge.suite.answer import show
from skillgauge.suite.case import Mismatch, NotApplicable


def _declared(feature: str, visit: Visit) -> None:
    listing: Listing = getattr(visit, feature)
    if not listing.entries:
        raise NotApplicable(f"the server lists no {feature}")
    if feature not in visit.session.capabilities:
        raise Mismatch(f"`{feature}` among the capabilities", show(visit.session.capabilities))


def _listed(feature: str, visit: Visit) -> None:
    visit.declares(feature)
    listing: Listing = getattr(visit, feature)
    if listing.fault and not isinstance(listing.fault, EndlessList):
        raise listing.fault
    if listing.pages[-1].error:
        raise Mismatch(f"a result for {feature}/list", described(listing.pages[-1]))
    if feature == "resources":
        with suppress(HttpRefusal, NoAnswer):  # It need not have templates, but must survive the question.
            _ = visit.templates


CASES = [
    rule(f"MCP-{feature}-{name}", title=title.format(feature))(partial(check, feature))
    for feature in FEATURES
    for name, check, title in (
        ("declared", _declared, "A server that lists {} declares them"),
        ("listed", _listed, "A server that declares {} lists them"),
    )
]


@rule(Rule.PAGES_END)
def ends(visit: Visit) -> None:
    """Each list comes to an end."""
    _paged(visit)
    unbroken(visit, Rule.PAGES_END, "a last page, with no nextCursor")


@rule("MCP-pagination-invalid-cursor")
def invalid_cursor(visit: Visit) -> None:
    """A cursor that was never issued gets the error -32602."""
    if not (sound := [feature for feature, listing in _paged(visit).items() if not listing.fault]):
        raise NotApplicable("no list comes to an end, which another case reports")
    for feature in sound:
        reply = visit.session.request(f"{feature}/list", {"cursor": "never issued by this server!"})
        expect_error(visit, reply, f"an invalid cursor in {feature}/list", INVALID_PARAMS)


@rule("MCP-pagination-cache-scope")
def cache_scope(visit: Visit) -> None:
    """All pages of a list share one cache scope."""
    for feature, listing in _paged(visit).items():
        scopes = {show(page.result.get("cacheScope")) for page in listing.pages if page.result}
        if len(scopes) > 1:
            raise Mismatch(f"one cacheScope in {feature}/list", " and ".join(sorted(scopes)))


def _paged(visit: Visit) -> dict[str, Listing]:
    listings: dict[str, Listing] = {feature: getattr(visit, feature) for feature in FEATURES}
    if paged := {
        key: each
        for key, each in listings.items()
        if len(each.pages) > 1 or isinstance(each.fault, EndlessList)
    }:
        return paged
    raise NotApplicable("no list comes in pages")
