from django.urls import path

from webapp.lithology import views

app_name = "lithology"
urlpatterns = [
    path("<int:pk>/", views.log, name="log"),
    path("<int:pk>/names/", views.name_rock, name="names"),
    path("<int:pk>/tracks/<int:prediction_pk>/window/", views.window, name="window"),
]
