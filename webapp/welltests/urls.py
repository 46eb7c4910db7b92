from django.urls import path

from webapp.welltests.views import period, record

app_name = "welltests"
urlpatterns = [
    path("tests/<int:pk>/", period.detail, name="detail"),
    path("tests/<int:pk>/current/", period.current, name="current"),
    path("uploads/<int:pk>/mark/", record.mark, name="mark"),
    path("uploads/<int:pk>/pressures/<int:number>/", record.pressures, name="pressures"),
]
