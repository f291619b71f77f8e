"""The example study: the Wisconsin breast cancer data that scikit-learn ships."""

import csv
import io
from collections.abc import Callable

from django.core.files.base import ContentFile
from django.db import transaction

from accounts import services as accounts
from accounts.models import User
from analysis.kinds import KINDS
from analysis.services import request_analysis
from jobs.models import UNFINISHED, Job
from studies.models import Study
from studies.services.imports import import_file
from studies.services.studies import create_study

EMAIL = "demo@example.org"
STUDY = {
    "name": "Example: breast cancer from cell nuclei",
    "condition": "Malignancy of a breast mass",
    "population": "Patients with a breast mass",
    "specimen": "Fine-needle aspirate",
    "intended_use": "To show what Phasemark does: telling malignant from benign masses by the shape of cell nuclei.",
    "reference_standard": "The diagnosis recorded in the data set",
    "description": "The Wisconsin Diagnostic Breast Cancer data, made by William H. Wolberg, W. Nick Street and "
    "Olvi L. Mangasarian at the University of Wisconsin, from the UCI Machine Learning Repository as shipped in "
    "scikit-learn. See Street, Wolberg and Mangasarian (1993), Proc. SPIE 1905:861-870. "
    "The sample ids are row numbers.",
}


def example_file() -> bytes:
    from sklearn.datasets import load_breast_cancer  # slow to import, and needed once

    data, text = load_breast_cancer(), io.StringIO()
    writer = csv.writer(text)
    writer.writerow(["sample_id", "diagnosis", *(name.replace(" ", "_") for name in data.feature_names)])
    for number, (target, values) in enumerate(zip(data.target, data.data.tolist(), strict=True), 1):
        writer.writerow([f"W{number:03}", data.target_names[target], *values])
    return text.getvalue().encode()


def load_example(*, wait: Callable[[], None]) -> tuple[User, Study]:
    """Through the workers, as anyone's study is. Whatever an earlier start has done is left as it is."""
    user = User.objects.filter(email=EMAIL).first() or accounts.create_user(
        email=EMAIL, password=accounts.random_password()
    )
    study = Study.objects.visible_to(user).order_by("pk").first() or create_study(actor=user, **STUDY)

    def wait_for_jobs() -> None:
        while Job.objects.filter(chain=study.chain, status__in=UNFINISHED).exists():
            wait()

    if not study.imports.exists():
        import_file(actor=user, study=study, file=ContentFile(example_file(), name="wisconsin.csv"), mapping={})
    if not study.analyses.exists():
        wait_for_jobs()
        with transaction.atomic():
            for kind in KINDS.values():
                request_analysis(actor=user, study=study, kind=kind, parameters=kind.example)
        wait_for_jobs()
    return user, study
