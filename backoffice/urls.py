from django.urls import path

from backoffice.case_page import case_page, customer_page
from backoffice.home import home
from backoffice.lists import list_of
from backoffice.merchant_page import merchant_page, merchants_page
from backoffice.signing_in import sign_in_by_link
from backoffice.site import site
from desk.urls import LISTS, PAGES

site.add_pages(
    [
        ("", home, "index"),
        ("cases/<int:pk>/", case_page, "case"),
        ("customers/<int:pk>/", customer_page, "customer"),
        ("merchants/", merchants_page, "merchants"),
        ("merchants/<int:pk>/", merchant_page, "merchant"),
        *((f"{name}/", list_of(listing), name) for name, listing in LISTS.items()),
        *PAGES,
    ]
)

urlpatterns = [
    path("admin/", site.urls),
    path("sign-in/<int:user_id>/<str:token>", sign_in_by_link, name="sign-in"),
]
