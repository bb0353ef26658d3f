from django.core.wsgi import get_wsgi_application

import config.celery  # noqa: F401  (views queue tasks)

application = get_wsgi_application()
