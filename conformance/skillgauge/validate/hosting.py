"""Warns of what a host will do to a folder once it is published."""

from skillgauge.validate.findings import Location
from skillgauge.validate.site import Site
from skillgauge_runtime.limits import MB
from skillgauge_runtime.site.folder import Folder
from skillgauge_runtime.site.source import FetchError


def check_github_pages(site: Site) -> None:
    if not isinstance(site.source, Folder):
        return
    names = {path.name for path in site.source.root.iterdir()}
    on_pages = site.origin.root.endswith(".github.io") or names & {"CNAME", "_config.yml"}
    if on_pages and ".well-known" in names and ".nojekyll" not in names and not _jekyll_includes_it(site):
        cause = "GitHub Pages runs Jekyll, which does not publish .well-known/"
        fix = "add an empty file named .nojekyll at the top of the site"
        site.report("AT-2.3-pages-serves", Location(".nojekyll"), cause, fix)


def _jekyll_includes_it(site: Site) -> bool:
    try:
        return b".well-known" in site.read("_config.yml", MB).body
    except FetchError:
        return False
