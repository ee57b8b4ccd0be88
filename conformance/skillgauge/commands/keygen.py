import json
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from skillgauge.authoring.keys import check_attester, create_key, default_key_file, public_key
from skillgauge_runtime.formats.llms_txt import LLMS_TXT
from skillgauge_runtime.trust.verdicts import utc_today


def configure(parser: ArgumentParser) -> None:
    parser.epilog = "Prints a reviewer registry that holds the public key, for --reviewers."
    parser.add_argument(
        "--attester", metavar="TYPE:NAME", default="human:reviewer", help="your name (default: %(default)s)"
    )
    parser.add_argument(
        "--key",
        metavar="FILE",
        type=Path,
        default=default_key_file(),
        help="where to write the private key (default: %(default)s)",
    )


def run(options: Namespace) -> int:
    check_attester(options.attester)
    key = create_key(options.key)
    print(f"Wrote the private key to {options.key}.", file=sys.stderr)
    for folder in options.key.resolve().parents:
        if (folder / LLMS_TXT).exists():
            print(f"Move it out of {folder}, or it will be published with that site.", file=sys.stderr)
    reviewer = {"public_key": public_key(key), "registered_at": str(utc_today())}
    print(json.dumps({options.attester: reviewer}, indent=2))
    return 0
