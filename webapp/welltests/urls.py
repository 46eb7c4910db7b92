from django.urls import path

from webapp.welltests import views

app_name = "welltests"
urlpatterns = [path("<int:pk>/", views.detail, name="detail")]
