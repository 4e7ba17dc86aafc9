"""Accept the figures that the pages now show into the ledger."""

import argparse
import os
import sys
from pathlib import Path

from mkdocs.exceptions import MkDocsException

from livepages.errors import PageError
from livepages.mkdocs_plugin import accept


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pages", nargs="*", metavar="PAGE", help="worked-match.md; default: all")
    parser.add_argument(
        "-f", "--config-file", type=Path, default=Path(__file__).parents[1] / "mkdocs.yml"
    )
    arguments = parser.parse_args()
    if os.environ.get("CI"):
        sys.exit("CI is set, and CI never accepts figures. Accept them locally and commit.")
    try:
        changes = accept(arguments.config_file, arguments.pages)
    except (PageError, MkDocsException) as error:
        sys.exit(f"Nothing accepted. {error}")
    print(*changes, f"Changes accepted: {len(changes)}.", sep="\n")


if __name__ == "__main__":
    main()
