from django.urls import include, path
from rest_framework.routers import SimpleRouter

from analysis import api as views
from analysis.portal import requests, results

_in_study = [
    path("", results.analyses, name="analyses"),
    path("evaluate/", requests.evaluate, name="evaluate"),
    path("rerun-stale/", requests.rerun_stale, name="rerun-stale"),
    path("new/<slug:key>/", requests.new_analysis, name="new-analysis"),
    path("<int:pk>/", results.analysis, name="analysis"),
    path("<int:pk>/json/", results.as_json, name="analysis-json"),
    path("<int:pk>/compare/<int:other_pk>/", results.compare, name="compare"),
    path("<int:pk>/revise/", requests.revise, name="revise"),
    path("<int:pk>/rerun/", requests.rerun, name="rerun"),
    path("<int:pk>/cancel/", requests.cancel, name="cancel-analysis"),
    *(
        path(f"<int:pk>/report-{show}/", results.choose_for_report, {"show": show}, name=f"report-{show}")
        for show in ("this", "latest", "nothing")
    ),
]
urlpatterns = [path("studies/<int:study_id>/analyses/", include(_in_study))]

api = SimpleRouter(use_regex_path=False)
api.register("kinds", views.Kinds, "api-kinds")
api.register("analyses", views.Analyses, "api-analyses")
api.register("studies/<int:study_id>/analyses", views.StudyAnalyses, "api-study-analyses")
