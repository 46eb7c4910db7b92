from django.urls import path

from webapp.training import views

app_name = "training"
urlpatterns = [
    path("", views.index, name="index"),
    path("<int:pk>/", views.detail, name="model"),
]
