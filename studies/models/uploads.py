from django.db import models

from accounts.models import User
from jobs.models import Job
from studies.models.runs import Run
from studies.models.study import Study


class Upload(models.Model):
    """A file that waits for its preview or its import. It is deleted when that ends, either way."""

    study = models.ForeignKey(Study, models.PROTECT, related_name="uploads")
    file_name = models.CharField(max_length=255)
    file_size = models.PositiveBigIntegerField()
    file_hash = models.CharField(max_length=64)
    uploaded_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    uploaded_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.file_name


class UploadChunk(models.Model):
    upload = models.ForeignKey(Upload, models.CASCADE, related_name="chunks")
    data = models.BinaryField()

    def __str__(self) -> str:
        return f"chunk {self.pk}"


class Import(models.Model):
    job = models.OneToOneField(Job, models.PROTECT, primary_key=True)
    study = models.ForeignKey(Study, models.PROTECT, related_name="imports")
    file_name = models.CharField(max_length=255)
    upload = models.OneToOneField(Upload, models.SET_NULL, null=True, related_name="started_import")
    mapping = models.JSONField()
    run = models.OneToOneField(Run, models.PROTECT, null=True, related_name="+")

    def __str__(self) -> str:
        return self.file_name
