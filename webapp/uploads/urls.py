from django.urls import path

from webapp.uploads import tus, views

app_name = "uploads"
urlpatterns = [
    path("wells/<int:pk>/transfers/", tus.create, name="transfers"),
    path("transfers/<uuid:key>/", tus.resume, name="transfer"),
    path("uploads/<int:pk>/", views.detail, name="detail"),
    path("uploads/<int:pk>/result/", views.result, name="result"),
    path("uploads/<int:pk>/file/", views.download, name="download"),
    path("uploads/<int:pk>/inputs/", views.download_inputs, name="inputs"),
]
