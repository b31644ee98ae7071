"""Where the app's scripts are."""

from pathlib import Path

_PACKAGE = Path(__file__).parents[1]
# A wheel carries the scripts inside the package; a checkout has them beside it.
SITE = _PACKAGE / "site" if (_PACKAGE / "site").is_dir() else _PACKAGE.parent
