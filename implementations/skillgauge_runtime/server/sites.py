"""Joins a site's skills with the operator's own tools."""

from collections.abc import Sequence
from typing import NamedTuple

from skillgauge_runtime.server.catalog import Catalog
from skillgauge_runtime.server.log import log
from skillgauge_runtime.site.discovery import Policy, discover
from skillgauge_runtime.site.skill import Site
from skillgauge_runtime.site.source import Source
from skillgauge_runtime.tools.skills import recipe_resources, skill_tools
from skillgauge_runtime.tools.tool import Tool


class Offer(NamedTuple):
    site: Site
    catalog: Catalog


def offer(source: Source, policy: Policy, own_tools: Sequence[Tool], previous: Site | None = None) -> Offer:
    site = discover(source, policy._replace(reserved={tool.name for tool in own_tools}), previous)
    # A gateway discovers again and again; only news is worth a line.
    if previous is None or (previous.diagnostics, list(previous.skills)) != (
        site.diagnostics,
        list(site.skills),
    ):
        for diagnostic in site.diagnostics:
            log(f"{source.label}: {diagnostic}")
        log(f"{source.label}: {len(site.skills)} skill{'s' * (len(site.skills) != 1)} loaded")
    return Offer(site, Catalog([*skill_tools(site), *own_tools], recipe_resources(site)))
