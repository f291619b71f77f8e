from django.http import HttpResponse
from django.utils.http import content_disposition_header
from django.utils.text import slugify

from accounts.models import User
from reports.content import WHOLE_STUDY, build_report
from reports.formats import FORMATS
from studies.models import Study


def download_report(study: Study, *, reader: User, scope: str, extension: str) -> HttpResponse:
    chosen = FORMATS[extension]
    name = slugify(f"{study.name[:80]} {'' if scope == WHOLE_STUDY else scope.replace('_', ' ')} report")
    return HttpResponse(
        chosen.render(build_report(study, reader=reader, scope=scope)),
        content_type=chosen.content_type,
        headers={"Content-Disposition": content_disposition_header(True, f"{name}.{extension}")},
    )
