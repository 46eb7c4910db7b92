from django.urls import path

from webapp.training import views

app_name = "training"
urlpatterns = [
    path("models/", views.index, name="index"),
    path("models/<int:pk>/", views.detail, name="model"),
    path("projects/<int:pk>/training/", views.project_card, name="project"),
    path("projects/<int:pk>/training/start/", views.train, name="train"),
    path("projects/<int:pk>/training/use/<int:version_pk>/", views.use, name="use"),
]
