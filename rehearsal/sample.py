"""A made-up wholesaler and its customers. Days count from today, and amounts are cents."""

from dataclasses import dataclass, field
from random import Random

COMPANY = "Sample Coffee Roasters"
DAYS = 90
TERMS = 30
_FIRST_SALE = -270  # the Investigator reads six months of history
_SEED = 7


@dataclass
class Sale:
    customer: str
    due: int
    amount: int
    payments: dict[int, int] = field(default_factory=dict)  # by day
    currency: str = "USD"
    number: str = ""

    @property
    def issued(self) -> int:
        return self.due - TERMS

    def open_on(self, day: int) -> int:
        return self.amount - sum(paid for on, paid in self.payments.items() if on <= day)


# Usual order in dollars, days between orders, and days late before and since the reminders began.
REGULARS = {
    "Lantern Hotel Group": (9400, 14, 74, 12),
    "Millrace Market": (3300, 14, -9, -9),
    "Quayside Bakery": (920, 28, -8, -8),
    "Copper Kettle Diner": (840, 28, 24, 11),
    "Granite Peak Lodge": (5900, 28, 70, 33),
    "Orchard Street Grocers": (4800, 14, -2, -3),
    "Bluebird Bookshop Café": (480, 28, 18, 10),
    "Foundry Coworking": (2750, 28, 62, 14),
    "Lakeshore College Dining": (8400, 14, -3, -3),
    "Red Barn Farm Shop": (1100, 28, -10, -10),
    "Terminal Espresso Bar": (4650, 28, 55, 12),
    "Maple Wharf Provisions": (2900, 28, 40, 15),
}
IN_CANADA = "Maple Wharf Provisions"
WITH_NO_ADDRESS = "Old Forge Books"
WHOSE_MAIL_BOUNCES = "Driftwood Surf Café"
ON_A_PLAN = "Northgate Cinema"
STRANGERS_PAYMENT = (-2, "BRIGHTWATER HOLDINGS", 412_50)

# By day: who writes, what, and the day that `{date}` stands for.
REPLIES = {
    -58: ("Granite Peak Lodge", "Could you send us a statement of our account, please?", 0),
    -28: ("Tidewater Offices LLC", "Sorry for the delay. We will pay in full on {date}.", -21),
    -26: (ON_A_PLAN, "Could we set up a payment plan and pay this in 3 monthly instalments?", 0),
    -20: ("Harbour Ferry Kiosks", "We will pay the full amount on {date}.", -12),
    -11: (
        "Ironwood Brewing",
        "We dispute this invoice. Four of the cases arrived damaged, and we were charged for them.",
        0,
    ),
    -4: ("Parkside Tennis Club", "Thanks for the reminder. We will pay on {date}.", 6),
}


def _stories() -> list[Sale]:
    return [
        Sale("Summit Air Catering", -108, 22_350_00),  # together, too much to chase unattended
        Sale("Summit Air Catering", -94, 18_900_00),
        Sale("Tidewater Offices LLC", -62, 3_980_00, {-22: 3_980_00}),  # keeps a promise
        Sale("Harbour Ferry Kiosks", -34, 2_140_00),  # breaks one
        Sale("Parkside Tennis Club", -18, 965_40),
        Sale(ON_A_PLAN, -60, 3_600_00),
        Sale("Ironwood Brewing", -24, 1_728_00),
        Sale(WHOSE_MAIL_BOUNCES, -21, 574_80),
        Sale(WITH_NO_ADDRESS, -22, 318_00),
        Sale("Riverside Conference Centre", -17, 1_860_00, {-5: 1_835_00}),  # a deduction
        # Each of these falls due for a reminder today.
        Sale("Fern & Finch Café", -50, 2_400_00, {-7: 1_500_00}),
        Sale("Signal Hill Studios", -30, 3_275_50),
        Sale("Juniper Garden Centre", -7, 1_268_40),
        Sale("Wildflower Weddings", -7, 742_00),
    ]


def sales() -> list[Sale]:
    """The same every time, oldest first."""
    random, made = Random(_SEED), _stories()
    for customer, (usual, gap, was_late, is_late) in REGULARS.items():
        for issued in range(_FIRST_SALE + random.randrange(gap), 1, gap):
            due, amount = issued + TERMS, round(usual * random.uniform(16, 24)) * 5
            mended = min(max((due + DAYS + 30) / (DAYS + 10), 0), 1)
            late = round(was_late + (is_late - was_late) * mended) + random.randint(-2, 2)
            currency = "CAD" if customer == IN_CANADA else "USD"
            made.append(Sale(customer, due, amount, {due + late: amount}, currency))
    made.sort(key=lambda sale: sale.due)
    for number, sale in enumerate(made, start=2001):
        sale.number = f"INV-{number}"
    return made


def address_of(customer: str) -> str:
    domain = "".join(filter(str.isalnum, "".join(customer.lower().split()[:2])))
    return "" if customer == WITH_NO_ADDRESS else f"accounts@{domain}.example"
