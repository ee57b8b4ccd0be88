"""A site's folder, opened for editing."""

from pathlib import Path

from skillgauge.validate.site import is_miscased
from skillgauge_runtime.errors import InputError
from skillgauge_runtime.files import write_atomically
from skillgauge_runtime.formats.llms_txt import LLMS_TXT, parse_llms_txt
from skillgauge_runtime.limits import MB
from skillgauge_runtime.site.address import open_source
from skillgauge_runtime.site.folder import Folder
from skillgauge_runtime.site.integrity import is_html, sha256
from skillgauge_runtime.site.source import FetchError, Missing

MAX_FILE_BYTES = 64 * MB


class Draft:
    def __init__(self, site: str, origin: str | None) -> None:
        with open_source(site, origin) as source:
            if not isinstance(source, Folder):
                raise InputError("give the site's folder: a live site cannot be edited")
        self._folder = source
        self._digests: dict[str, str] = {}
        self.origin = source.origin
        llms_txt = self.read_optional(LLMS_TXT)
        if llms_txt is None:
            raise InputError(f"{site} has no {LLMS_TXT}")
        self.llms_txt_bytes = llms_txt
        self.llms_txt = parse_llms_txt(llms_txt)

    def read(self, reference: str) -> bytes:
        """Raises `OutsideOrigin`, or a `FetchError` that names the file."""
        try:
            return self._folder.read(reference, MAX_FILE_BYTES, seconds=0).body
        except FetchError as error:
            raise type(error)(f"{reference}: {error}") from None

    def read_optional(self, name: str) -> bytes | None:
        try:
            return self.read(name)
        except Missing as error:
            if is_miscased(error):  # On macOS and Windows, to write the one is to overwrite the other.
                raise
            return None

    def digest(self, reference: str) -> str:
        if reference not in self._digests:
            data = self.read(reference)
            if is_html(data):  # As when the path names a folder that has an index.html.
                raise FetchError(f"{reference}: it is an HTML page")
            self._digests[reference] = sha256(data)
        return self._digests[reference]

    def write(self, name: str, data: bytes) -> Path:
        path = self._folder.root / name
        if not path.resolve().is_relative_to(self._folder.root):
            raise InputError(f"{name} is behind a link that leaves the folder")
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, data)
        return path
