from django.urls import path

from webapp.wells.views import members, projects, wells

app_name = "wells"
urlpatterns = [
    path("projects/new/", projects.create, name="create-project"),
    path("projects/demo/", projects.load_demo, name="demo"),
    path("projects/<int:pk>/", projects.detail, name="project"),
    path("projects/<int:pk>/members/", members.members, name="members"),
    path("projects/<int:pk>/wells/new/", wells.create, name="create-well"),
    path("members/<int:pk>/", members.change_role, name="change-role"),
    path("invitations/<int:pk>/withdraw/", members.withdraw, name="withdraw"),
    path("join/<str:secret>/", members.join, name="join"),
    path("wells/<int:pk>/", wells.detail, name="well"),
]
