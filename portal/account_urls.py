from django.http import HttpResponse
from django.urls import path

urlpatterns = [path("start/", lambda request: HttpResponse(), name="new-merchant")]
