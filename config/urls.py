from django.urls import include, path
from drf_spectacular.views import SpectacularJSONAPIView

from analysis import urls as analysis
from config import health, problems
from reports import urls as reports
from studies import urls as studies

api = [
    *studies.api.urls,
    *analysis.api.urls,
    *reports.api_urls,
    path("schema/", SpectacularJSONAPIView.as_view(), name="schema"),
]
urlpatterns = [
    path("api/v1/", include(api)),
    path("healthz", health.healthz),
    path("", include("accounts.urls")),
    path("", include(studies)),
    path("", include(analysis)),
    path("", include(reports)),
]

handler400, handler403 = problems.bad_request, problems.forbidden
handler404, handler500 = problems.not_found, problems.server_error
