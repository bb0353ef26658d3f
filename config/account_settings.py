"""django-allauth's settings."""

LOGIN_URL = "admin:login"
LOGIN_REDIRECT_URL = "front-door"
