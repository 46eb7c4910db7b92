from django.urls import path

from webapp.live import views

app_name = "live"
urlpatterns = [
    path("<int:pk>/", views.feed, name="feed"),
    path("<int:pk>/latest/", views.latest, name="latest"),
    path("<int:pk>/close/", views.close, name="close"),
]
