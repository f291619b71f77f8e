"""Times what a user waits for, through a real server, on simulated studies of several shapes.

.venv/bin/python -m benchmarks.whole_path [SHAPE ...]
"""

import io
import re
import sys
import time
from collections.abc import Callable
from http.cookiejar import CookieJar
from urllib.parse import urlencode
from urllib.request import HTTPCookieProcessor, OpenerDirector, build_opener

import numpy as np
from django.conf import settings

from tests.support.server import Installation, RemoteUser

SHAPES = {"usual": (600, 10), "omics": (1_000, 3_000), "tall": (100_000, 10)}  # samples, markers
GROUPS = {"outcome": "status", "positive": "case"}
PANEL = GROUPS | {"markers": [f"m{index}" for index in range(10)]}
REPEATS = 3


def simulated_table(n_samples: int, n_markers: int) -> bytes:
    """Log-normal markers with ties and 1% gaps. Three in ten are cases, and five markers are raised in them."""
    generator = np.random.default_rng(1)
    is_case = generator.random(n_samples) < 0.3
    logs = generator.normal(size=(n_samples, n_markers))
    logs[:, :5] += 0.6 * is_case[:, None]
    values = np.where(generator.random(logs.shape) < 0.01, np.nan, np.exp(logs + 2))
    body = io.StringIO()
    np.savetxt(body, values, fmt="%.2f", delimiter=",")
    header = ",".join(["sample_id", "status", *(f"m{index}" for index in range(n_markers))])
    lines = body.getvalue().replace("nan", "").splitlines()
    rows = (f"S{index},{'case' if is_case[index] else 'control'},{line}" for index, line in enumerate(lines))
    return "\n".join([header, *rows]).encode()


def signed_in(user: RemoteUser) -> OpenerDirector:
    browser, address = build_opener(HTTPCookieProcessor(CookieJar())), f"{user.address}/sign-in/"
    [token] = re.findall(r'csrfmiddlewaretoken" value="(\w+)', browser.open(address).read().decode())
    browser.open(
        address, urlencode({"login": user.email, "password": user.password, "csrfmiddlewaretoken": token}).encode()
    )
    return browser


def seconds(work: Callable[[], object], repeats: int = REPEATS) -> float:
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return float(np.median(times))


def measure(n_samples: int, n_markers: int) -> dict[str, float]:
    table = simulated_table(n_samples, n_markers)
    with Installation() as installation, installation.start("serve") as server:
        user = server.user
        study, browser = user.new_study(), signed_in(user)

        def page(path: str) -> float:
            return seconds(lambda: browser.open(f"{user.address}/studies/{study.id}/{path}").read())

        preview = f"studies/{study.id}/imports/preview/"
        times = {
            "Preview": seconds(lambda: user.ok("POST", preview, file=("table.csv", table))),
            "Import, from upload to committed": seconds(lambda: study.upload(table), repeats=1),
            "ROC of one marker": seconds(lambda: study.result("roc", **GROUPS, markers=["m0"])),
            "ROC of every marker": seconds(lambda: study.result("roc", **GROUPS)),
            "Cut-off of one marker, 1,000 resamples": seconds(lambda: study.result("cutoff", **GROUPS, markers=["m0"])),
            "Logistic model of 10, 500 resamples": seconds(lambda: study.result("logistic", **PANEL), repeats=1),
            "Bootstrap validation, 1,000 resamples": seconds(lambda: study.result("validation", **PANEL), repeats=1),
        }
        [sample] = study.get("samples/", page_size=1)["results"]
        [measurement] = study.get("measurements/", page_size=1)["results"]
        values = iter(range(1000, 2000))

        def correct() -> None:
            study.post("corrections/", sample="S0", column="m0", value=next(values), reason="Timing")

        return times | {
            "A correction": seconds(correct),
            "Overview page, with stale results": page(""),
            "List of samples": page("samples/"),
            "A sample's page": page(f"samples/{sample['id']}/"),
            "A measurement's page": page(f"measurements/{measurement['id']}/"),
            "The form of an analysis": page("analyses/evaluate/"),
            "Report page": page("report/"),
            "Report as PDF": page("report/?format=pdf"),
            "`phasemark verify`": seconds(lambda: installation.run("verify").check_returncode()),
        }


def main() -> None:
    settings.configure()  # the client borrows Django's multipart encoder
    shapes = [SHAPES[name] for name in sys.argv[1:] or SHAPES]
    columns = [measure(*shape) for shape in shapes]
    print("| Seconds |", " | ".join(f"{samples:,} × {markers:,}" for samples, markers in shapes), "|")
    print("| --- |" + " ---: |" * len(shapes))
    for task in columns[0]:
        print(f"| {task} |", " | ".join(f"{column[task]:.2f}" for column in columns), "|")


if __name__ == "__main__":
    main()
