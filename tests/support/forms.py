import json
from collections import defaultdict

from bs4 import BeautifulSoup


def submitted_as_shown(page):
    """What a browser would send for the page's main form, untouched."""
    form, fields = BeautifulSoup(page, "html.parser").select_one("main form"), defaultdict(list)
    for field in form.select("input[name], select[name]"):
        if field.name == "select":
            fields[field["name"]].append((field.select_one("[selected]") or field.option)["value"])
        elif field.get("type") not in ("checkbox", "radio") or field.has_attr("checked"):
            fields[field["name"]].append(field.get("value", ""))
    for holder in form.select("[data-per-column]"):  # the page's script draws these
        for column, value in json.loads(holder["data-per-column"])["values"].items():
            fields[f"{holder['data-name']}:{column}"].append(value)
    return dict(fields)
