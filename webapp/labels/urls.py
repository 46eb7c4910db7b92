from django.urls import path

from webapp.labels.views import log, rocks, tables

app_name = "labels"
urlpatterns = [
    path("logs/<int:pk>/depth/", log.page, name="log"),
    path("logs/<int:pk>/depth/<str:kind>/", log.download, name="export"),
    path("uploads/<int:pk>/labels/", tables.page, name="import"),
    path("projects/<int:pk>/rocks/", rocks.page, name="rocks"),
]
