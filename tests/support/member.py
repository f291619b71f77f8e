"""A user of the test database, whose jobs run in the test's own process."""

from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client as Browser

from accounts import services
from jobs.attempt import run_job
from jobs.models import Job
from tests.support.api import Client

PASSWORD = "a long enough password"

# Invented. Of the 20 cancer-benign pairs, crp orders 17 rightly: 3 + 4 + 5 + 5. So its AUC is 0.85.
PATIENTS = """\
sample_id,cohort,diagnosis,age,crp,il6
P01,first,benign,51,1,9
P02,first,benign,64,2,3
P03,first,benign,47,3,7
P04,second,benign,70,5,1
P05,second,benign,58,7,4
P06,first,cancer,66,4,8
P07,first,cancer,49,6,2
P08,second,cancer,73,8,6
P09,second,cancer,61,9,5
P10,first,healthy,45,1,2
P11,first,healthy,52,2,
P12,second,healthy,39,<0.5,3
"""
CANCER = {"outcome": "diagnosis", "positive": "cancer", "negative": "benign"}


def run_queued_jobs():
    for job_id in Job.objects.filter(status="queued").order_by("pk").values_list("pk", flat=True):
        run_job(job_id)


class Member(Client):
    def __init__(self, email):
        self.user = services.create_user(email=email, password=PASSWORD)
        self.token = services.create_token(self.user, actor=self.user)
        self.http = Browser(headers={"Authorization": f"Bearer {self.token}"})
        self.portal = Browser()
        self.portal.force_login(self.user)

    def send(self, method, path, body=None, query=None, file=None, **fields):
        address = f"/api/v1/{path}"
        if file:
            response = self.http.post(address, {"file": SimpleUploadedFile(*file), **fields})
        elif method == "GET":
            response = self.http.get(address, query)
        else:
            response = getattr(self.http, method.lower())(address, body, content_type="application/json")
        is_json = "json" in response.get("Content-Type", "")
        return response.status_code, response.json() if is_json else response.getvalue()

    def finished(self, path):
        run_queued_jobs()
        return self.ok("GET", path)

    def joining(self, study, role):
        study.post("members/", email=self.user.email, role=role)
        return type(study)(self, study.id)
