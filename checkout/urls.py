from django.urls import include, path

from checkout import paying, plans, statement, telling

_under_the_link = [
    path("logo.png", statement.logo),
    path("invoices/<int:invoice_id>.pdf", statement.invoice_pdf),
    path("stop", statement.stop_emails),
    path("x402", statement.for_software),
    path("pay", paying.pay),
    path("paid", paying.paid),
    path("promise", telling.promise),
    path("dispute", telling.dispute),
    path("already-paid", telling.already_paid),
    path("contact", telling.right_contact),
    path("plan", plans.take_plan),
    path("autopay", plans.autopay),
    path("autopay/start", plans.save_method),
    path("autopay/stop", plans.stop_autopay),
]

urlpatterns = [
    path("<slug:token>", statement.statement),
    path("<slug:token>/", include(_under_the_link)),
]
