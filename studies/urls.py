from django.urls import include, path
from rest_framework.routers import SimpleRouter

from studies.api import amendments as amendments_api
from studies.api import imports as imports_api
from studies.api import records as records_api
from studies.api import studies as studies_api
from studies.portal import amendments, imports, members, records, studies
from studies.records import RECORDS

_RESULT = "readings/<int:reading_id>/markers/<int:marker_id>"
_VERBS = {"exclude": {"excluded": True}, "reinstate": {"excluded": False}}
_in_study = [
    path("settings/", studies.settings, name="settings"),
    path("audit/", studies.audit, name="audit"),
    path("people/", members.people, name="people"),
    path("people/<int:pk>/", members.change_member, name="change-member"),
    path("invitations/<int:pk>/withdraw/", members.withdraw_invitation, name="withdraw-invitation"),
    path("upload/", imports.upload, name="upload"),
    path("uploads/<int:pk>/", imports.preview, name="preview"),
    path("imports/<int:pk>/", imports.import_status, name="import"),
    path("imports/<int:pk>/cancel/", imports.cancel_import, name="cancel-import"),
    *(path(f"{key}/", records.record_list, {"key": key}, name=key) for key in RECORDS),
    path("cohorts/<int:pk>/", records.cohort, name="cohort"),
    path("subjects/<int:pk>/", records.subject, name="subject"),
    path("samples/<int:pk>/", records.sample, name="sample"),
    path("markers/<int:pk>/", records.marker, name="marker"),
    path("variables/<int:pk>/", records.variable, name="variable"),
    path("runs/<int:pk>/", records.run, name="run"),
    path("runs/<int:pk>/original/", records.original, name="original"),
    path("measurements/<int:pk>/", records.measurement, name="measurement"),
    path(f"{_RESULT}/correct/", amendments.correct_result, name="correct-result"),
    path(
        "samples/<int:sample_id>/variables/<int:variable_id>/correct/",
        amendments.correct_clinical_value,
        name="correct-clinical-value",
    ),
    *(
        path(f"{_RESULT}/{verb}/", amendments.exclude_result, how, name=f"{verb}-result")
        for verb, how in _VERBS.items()
    ),
    *(
        path(f"{noun}s/<int:pk>/{verb}/", amendments.exclude, {"key": f"{noun}s", **how}, name=f"{verb}-{noun}")
        for noun in ("subject", "sample")
        for verb, how in _VERBS.items()
    ),
    *(
        path(f"{noun}s/<int:pk>/describe/", amendments.redefine, {"key": f"{noun}s"}, name=f"describe-{noun}")
        for noun in ("cohort", "marker", "variable")
    ),
]

urlpatterns = [
    path("", studies.study_list, name="studies"),
    path("studies/new/", studies.new_study, name="new-study"),
    path("invitations/<slug:token>/", members.invitation, name="invitation"),
    path("studies/<int:study_id>/", include(_in_study)),
]

api = SimpleRouter(use_regex_path=False)
api.register("studies", studies_api.Studies, "api-studies")
api.register("imports", imports_api.Imports, "api-imports")
for _name, _views in {
    "members": studies_api.Members,
    "invitations": studies_api.Invitations,
    "audit": studies_api.Audit,
    "imports": imports_api.StudyImports,
    "cohorts": records_api.Cohorts,
    "subjects": records_api.Subjects,
    "samples": records_api.Samples,
    "markers": records_api.Markers,
    "variables": records_api.Variables,
    "runs": records_api.Runs,
    "measurements": records_api.Measurements,
    "amendments": amendments_api.Amendments,
    "corrections": amendments_api.Corrections,
    "exclusions": amendments_api.Exclusions,
}.items():
    api.register(f"studies/<int:study_id>/{_name}", _views, f"api-study-{_name}")
