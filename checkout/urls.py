from django.urls import path

from checkout import views

urlpatterns = [
    path("<slug:token>", views.statement, name="statement"),
    path("<slug:token>/stop", views.stop_emails, name="stop-emails"),
]
