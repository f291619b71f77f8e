"""A report as a file."""

import base64
import json
from collections.abc import Callable
from dataclasses import asdict, dataclass
from functools import cache
from typing import Any

import typst
import vl_convert
from django.conf import settings
from django.template.loader import render_to_string

from reports.content import Report

FONTS = settings.BASE_DIR / "static" / "vendor" / "inter"
VEGA_LITE = "6.4"  # the version that the portal's pages use


@cache
def _register_fonts() -> None:
    """On first use and not on import: a process that has used vl-convert hangs if it forks."""
    vl_convert.register_font_directory(str(FONTS))


def _with_drawings(report: Report, encode: Callable[[str], str]) -> dict[str, Any]:
    """The report as plain data, each figure's panels drawn as SVG."""
    _register_fonts()
    content = asdict(report)
    for section in content["sections"]:
        for block in (block for item in section["results"] for block in item["blocks"] if block["type"] == "figure"):
            drawn = (vl_convert.vegalite_to_svg(spec, VEGA_LITE, allowed_base_urls=[]) for spec in block.pop("panels"))
            block["drawings"] = [encode(svg) for svg in drawn]
    return content


def as_pdf(report: Report) -> bytes:
    # The content goes in as data, so nothing that a user typed is ever read as markup.
    return typst.compile(
        str(settings.BASE_DIR / "templates" / "reports" / "report.typ"),
        sys_inputs={"report": json.dumps(_with_drawings(report, str))},
        font_paths=[str(FONTS)],
        ignore_system_fonts=True,
    )


def as_html(report: Report) -> bytes:
    """One file that needs no server and runs no script."""
    content = _with_drawings(report, lambda svg: base64.b64encode(svg.encode()).decode())
    styles = (settings.BASE_DIR / "static" / "css" / "report.css").read_text(encoding="utf-8")
    return render_to_string("reports/file.html", {"report": content, "styles": styles}).encode()


@dataclass(frozen=True)
class Format:
    render: Callable[[Report], bytes]
    content_type: str


FORMATS = {"pdf": Format(as_pdf, "application/pdf"), "html": Format(as_html, "text/html; charset=utf-8")}
