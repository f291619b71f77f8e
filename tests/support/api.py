"""The API as a script would use it."""

import json
from dataclasses import dataclass


@dataclass
class Study:
    """Subclasses of `Client` say how a request is sent, and how a job is waited for."""

    client: "Client"
    id: int

    def get(self, path, **query):
        return self.client.ok("GET", f"studies/{self.id}/{path}", query=query)

    def post(self, path, **body):
        return self.client.ok("POST", f"studies/{self.id}/{path}", body=body)

    def refusal(self, path, method="POST", **body):
        status, problem = self.client.send(method, f"studies/{self.id}/{path}", body=body)
        assert status == 400, problem
        return problem

    def upload(self, content, name="table.csv", **mapping):
        """The import job once it has ended, well or not."""
        content = content.encode() if isinstance(content, str) else content
        job = self.client.ok("POST", f"studies/{self.id}/imports/", file=(name, content), mapping=json.dumps(mapping))
        return self.client.finished(f"imports/{job['id']}/")

    def analyse(self, kind, **parameters):
        """The analysis once it has ended, well or not."""
        return self.client.finished(f"analyses/{self.post('analyses/', kind=kind, parameters=parameters)['id']}/")

    def result(self, kind, **parameters):
        analysis = self.analyse(kind, **parameters)
        assert analysis["status"] == "succeeded", analysis["error"]
        return analysis["result"]


class Client:
    def ok(self, method, path, **request):
        status, answer = self.send(method, path, **request)
        assert status < 300, answer
        return answer

    def new_study(self, name="A study"):
        return Study(self, self.ok("POST", "studies/", body={"name": name})["id"])

    def study_with(self, content, **mapping):
        study = self.new_study()
        job = study.upload(content, **mapping)
        assert job["status"] == "succeeded", job["error"]
        return study


def said(analysis, block_type):
    """All the text of one type of block."""
    return " ".join(block["text"] for block in analysis["blocks"] if block["type"] == block_type)
