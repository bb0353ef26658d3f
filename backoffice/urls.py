from django.http import HttpResponse
from django.urls import path

urlpatterns = [path("sign-in/<int:user_id>/<str:token>", lambda r, **k: HttpResponse(), name="sign-in")]
