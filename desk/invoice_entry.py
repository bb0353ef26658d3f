from desk.door import Page
from desk.keeping_in_touch import add_note

PAGES: list[Page] = [("customers/<int:pk>/invoice/", add_note, "customer-invoice")]
