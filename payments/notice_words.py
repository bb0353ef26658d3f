"""The wording of receipt notices."""

from collections.abc import Mapping
from dataclasses import dataclass

from compliance.vocabulary import Method


@dataclass(frozen=True, slots=True)
class Words:
    locale: str
    comma: str
    stop: str
    subject: str
    subject_of_many: str
    some_wait: str
    none_wait: str
    arrived: str
    methods: Mapping[str, str]
    unknown_payer: str
    reference: str
    invoice: str
    balance: str
    charges: str
    settled: str
    part_paid: str
    more_invoices: str
    overpaid: str
    unclaimed: str
    still_open: str
    nothing_open: str
    more_receipts: str
    footer: str


ENGLISH = Words(
    locale="en_US",
    comma=" and ",
    stop=". ",
    subject="{amount} received from {payer}",
    subject_of_many="{count:,} payments received, {amount} in all",
    some_wait="Waiting for a person: {count:,}.",
    none_wait="All of them are matched.",
    arrived="{amount} arrived from {payer}{method} on {day}.",
    methods={
        Method.CARD: " by card",
        Method.ACH: " by ACH debit",
        Method.BANK: " by bank transfer",
        Method.SWIFT: " by international wire",
        Method.CHEQUE: " by cheque",
        Method.USDC: " in USDC",
    },
    unknown_payer="an unknown payer",
    reference="Reference: {reference}",
    invoice="Invoice {number}",
    balance="Account balance",
    charges="Interest and late fees",
    settled="{invoice}: {amount} paid, now settled",
    part_paid="{invoice}: {amount} paid, {left} still open",
    more_invoices="And {count:,} more",
    overpaid="That is {amount} too much. Refund it, or keep it as credit.",
    unclaimed="{amount} is not matched to an invoice yet. Please assign it.",
    still_open="They still owe {amount} in all.",
    nothing_open="They now owe nothing in {currency}.",
    more_receipts="And {count:,} more.",
    footer="The receipts of {merchant}: {link}\nYou can change or stop these notices in Settings.",
)

CHINESE = Words(
    locale="zh_CN",
    comma="、",
    stop="。",
    subject="收款通知：{payer} 已付款 {amount}",
    subject_of_many="收款通知：共收到 {count:,} 笔款项，合计 {amount}",
    some_wait="其中 {count:,} 笔待人工处理。",
    none_wait="已全部核销。",
    arrived="{day}，收到 {payer} {method}支付的 {amount}。",
    methods={
        Method.CARD: "通过银行卡",
        Method.ACH: "通过 ACH 扣款",
        Method.BANK: "通过银行转账",
        Method.SWIFT: "通过国际电汇",
        Method.CHEQUE: "以支票",
        Method.USDC: "以 USDC ",
    },
    unknown_payer="未知付款方",
    reference="附言：{reference}",
    invoice="账单 {number}",
    balance="账户欠款",
    charges="逾期利息及费用",
    settled="{invoice}：本次核销 {amount}，已结清",
    part_paid="{invoice}：本次核销 {amount}，尚欠 {left}",
    more_invoices="另有 {count:,} 张账单未列出",
    overpaid="对方多付了 {amount}，请退款或留作预收款。",
    unclaimed="{amount} 尚未匹配到账单，请手动认领。",
    still_open="该客户目前共有 {amount} 未结清。",
    nothing_open="该客户的 {currency} 账款已全部结清。",
    more_receipts="另有 {count:,} 笔未列出。",
    footer="查看 {merchant} 的收款明细：{link}\n"
    "如需更改语言或关闭此通知，请前往 Settings（设置）页面。",
)
