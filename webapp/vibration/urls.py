from django.urls import path

from webapp.vibration import views

app_name = "vibration"
urlpatterns = [
    path("<int:pk>/signal/", views.signal, name="signal"),
    path("<int:pk>/signal/<str:name>/", views.part, name="part"),
]
