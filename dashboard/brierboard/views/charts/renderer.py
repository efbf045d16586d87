"""Calling vl-convert, which draws charts without a browser, so that it can't take this process down."""

import json
import subprocess
import sys
from functools import cache
from typing import Any

from brierboard.errors import InputError

DPI = 300
_NO_ROOM = (
    "Charts can't be drawn under this limit on virtual memory (ulimit -v): the renderer reserves over 40 GB of "
    "addresses, though it uses little memory. Lift the limit, or cap real memory instead, as a container does. "
    "The scores need no charts: the score command gives them."
)
_IN_ANOTHER_PROCESS = """
import json, resource, sys, vl_convert
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
function, source, options = json.load(sys.stdin)
picture = getattr(vl_convert, function)(source, **options)
sys.stdout.buffer.write(picture.encode() if isinstance(picture, str) else picture)
"""


def svg_of(spec: dict[str, Any]) -> str:
    return _convert("vegalite_to_svg", spec, allowed_base_urls=[]).decode()


def png_of(svg: str) -> bytes:
    return _convert("svg_to_png", svg, ppi=DPI)


def pdf_of(svg: str) -> bytes:
    return _convert("svg_to_pdf", svg)


@cache
def obstacle() -> str | None:
    """Why no picture or report can be made here, if that is so."""
    if not _has_address_limit():
        return None
    try:
        svg_of({"mark": "point"})
    except InputError as error:
        return str(error)
    return None


def _convert(function: str, source: Any, **options: Any) -> bytes:
    """Call a function of vl-convert.

    Its JavaScript engine aborts when it is refused addresses, so under a limit it runs in another process.
    """
    if not _has_address_limit():
        import vl_convert

        picture: str | bytes = getattr(vl_convert, function)(source, **options)
        return picture.encode() if isinstance(picture, str) else picture
    request = json.dumps([function, source, options]).encode()
    try:
        command = [sys.executable, "-P", "-c", _IN_ANOTHER_PROCESS]
        return subprocess.run(command, input=request, capture_output=True, check=True).stdout
    except (subprocess.CalledProcessError, OSError):
        raise InputError(_NO_ROOM) from None


def _has_address_limit() -> bool:
    if sys.platform == "win32":
        return False
    import resource

    return resource.getrlimit(resource.RLIMIT_AS)[0] != resource.RLIM_INFINITY
