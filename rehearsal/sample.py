"""A made-up company's export, dated from today."""

import csv
from datetime import date, timedelta
from pathlib import Path

COMPANY = "Sample Coffee Roasters"

# Customer, mail domain, number, days overdue, amount, still open.
_INVOICES = [
    ("Lantern Hotel Group", "lanternhotels", "INV-2204", 48, "6420.00", "6420.00"),
    ("Lantern Hotel Group", "lanternhotels", "INV-2251", 19, "5875.50", "5875.50"),
    ("Lantern Hotel Group", "lanternhotels", "INV-2310", -12, "6110.00", "6110.00"),
    ("Quayside Bakery", "quaysidebakery", "INV-2262", 12, "486.20", "486.20"),
    ("Fern & Finch Café", "fernandfinch", "INV-2188", 63, "2400.00", "900.00"),
    ("Fern & Finch Café", "fernandfinch", "INV-2240", 26, "1315.75", "1315.75"),
    ("Tidewater Offices LLC", "tidewater", "INV-2233", 33, "3980.00", "3980.00"),
    ("Tidewater Offices LLC", "tidewater", "CN-114", 20, "-240.00", "-240.00"),
    ("Copper Kettle Diner", "copperkettle", "INV-2298", -5, "742.00", "742.00"),
    ("Millrace Market", "millrace", "INV-2285", 3, "1268.40", "1268.40"),
    ("Summit Air Catering", "summitair", "INV-2150", 82, "27350.00", "27350.00"),
    ("Summit Air Catering", "summitair", "INV-2197", 52, "18900.00", "18900.00"),
    ("Old Forge Books", "", "INV-2246", 22, "318.00", "318.00"),
]


def write_sample_export(folder: Path, *, today: date) -> Path:
    path = folder / "sample.csv"
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        writer.writerows([["Open Invoices Report"], [COMPANY], [f"As of {today:%B %d, %Y}"], []])
        writer.writerow(
            ["Customer", "Email", "Number", "Date", "Due date", "Amount", "Open balance"]
        )
        for customer, domain, number, days_overdue, amount, still_open in _INVOICES:
            due = today - timedelta(days=days_overdue)
            email = f"accounts@{domain}.example" if domain else ""
            writer.writerow([customer, email, number, due - timedelta(30), due, amount, still_open])
    return path
