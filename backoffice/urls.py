from django.contrib.auth.views import LogoutView
from django.urls import path

from backoffice import (
    agent_settings,
    billing,
    case_actions,
    cheques,
    contracts,
    customers,
    documents,
    draft_review,
    holds,
    merchant_settings,
    payment_settings,
    receipt_actions,
    receipt_files,
    reply_actions,
    stripe_account,
    switches,
    usdc_wallet,
    worklist,
)
from backoffice.case_list import CaseAdmin
from backoffice.case_page import case_page, customer_page
from backoffice.decision_list import DecisionAdmin
from backoffice.decision_page import decision_page, override_decision
from backoffice.draft_list import DraftAdmin
from backoffice.home import home
from backoffice.lists import list_of
from backoffice.outbox import DeliveryAdmin, delivery_page
from backoffice.receipt_assigning import assign
from backoffice.receipt_list import ReceiptAdmin
from backoffice.receipt_page import receipt_page
from backoffice.reply_list import ReplyAdmin
from backoffice.reply_page import reply_page
from backoffice.signing_in import MemberSignInForm, choose_password, sign_in_again, sign_in_by_link
from backoffice.site import site
from cases.models import Case, Customer, Hold, WorkItem
from ledger.models import Decision
from outreach.models import Delivery, Draft, Reply
from payments.models import Receipt

site.login_form = MemberSignInForm
site.add_pages(
    [
        ("", home, "index"),
        ("logout/", LogoutView.as_view(next_page="admin:login"), "logout"),
        ("password/", choose_password, "password"),
        ("sign-in-again/", sign_in_again, "sign-in-again"),
        # Drafts
        ("drafts/", list_of(Draft, DraftAdmin), "drafts"),
        ("drafts/<int:pk>/", draft_review.draft_page, "draft"),
        ("drafts/<int:pk>/approve/", draft_review.approve, "draft-approve"),
        ("drafts/<int:pk>/reject/", draft_review.reject, "draft-reject"),
        ("drafts/<int:pk>/revise/", draft_review.revise, "draft-revise"),
        ("drafts/<int:pk>/instruct/", draft_review.instruct, "draft-instruct"),
        ("drafts/<int:pk>/waive/", draft_review.waive, "draft-waive"),
        ("drafts/<int:pk>/address/", draft_review.add_address, "draft-address"),
        ("drafts/<int:pk>/write-again/", draft_review.write_again, "draft-write-again"),
        ("outbox/", list_of(Delivery, DeliveryAdmin), "outbox"),
        ("outbox/<int:pk>/", delivery_page, "delivery"),
        # Replies. Pages to members link to "replies/<pk>/", so that address must not change.
        ("replies/", list_of(Reply, ReplyAdmin), "replies"),
        ("replies/new/<int:pk>/", reply_actions.upload, "merchant-reply"),
        ("replies/<int:pk>/", reply_page, "reply"),
        ("replies/<int:pk>/correct/", reply_actions.correct, "reply-correct"),
        ("replies/<int:pk>/assign/", reply_actions.assign, "reply-assign"),
        ("replies/<int:pk>/answer/", reply_actions.answer, "reply-answer"),
        ("replies/<int:pk>/resolve/", reply_actions.resolve, "reply-resolve"),
        # Cases
        ("cases/", list_of(Case, CaseAdmin), "cases"),
        ("cases/<int:pk>/", case_page, "case"),
        ("cases/<int:pk>/route/", case_actions.reroute, "case-route"),
        ("cases/<int:pk>/pay-link/", case_actions.replace_pay_link, "case-pay-link"),
        ("cases/<int:pk>/promise/", holds.record_promise, "case-promise"),
        ("cases/<int:pk>/receipt/", receipt_actions.record_for_case, "case-receipt"),
        ("invoices/<int:pk>/hold/", holds.hold_invoice, "invoice-hold"),
        ("invoices/<int:pk>/write-off/", case_actions.write_off, "invoice-write-off"),
        ("invoices/<int:pk>/earmark/", case_actions.earmark, "invoice-earmark"),
        ("invoices/<int:pk>/release/", case_actions.release, "invoice-release"),
        # Contracts and documents
        ("documents/<int:pk>/", documents.download, "document"),
        ("terms/<int:pk>/confirm/", contracts.confirm, "term-confirm"),
        ("terms/<int:pk>/reject/", contracts.reject, "term-reject"),
        ("customers/<int:pk>/term/", contracts.add_term, "customer-term"),
        ("invoices/<int:pk>/deposit/", contracts.record_deposit, "invoice-deposit"),
        # Customers
        ("no-address/", list_of(Customer, customers.NoAddressAdmin), "no-address"),
        ("customers/<int:pk>/", customer_page, "customer"),
        ("customers/<int:pk>/details/", customers.change_details, "customer-details"),
        ("customers/<int:pk>/label/", customers.change_label, "customer-label"),
        ("customers/<int:pk>/contact/", customers.add_contact, "customer-contact"),
        ("customers/<int:pk>/hold/", holds.hold_customer, "customer-hold"),
        ("contacts/<int:pk>/remove/", customers.remove_contact, "contact-remove"),
        ("contacts/<int:pk>/hold/", holds.hold_address, "contact-hold"),
        # Holds and the worklist
        ("holds/", list_of(Hold, holds.HoldAdmin), "holds"),
        ("holds/<int:pk>/lift/", holds.lift, "hold-lift"),
        ("holds/<int:pk>/narrow/", holds.narrow, "hold-narrow"),
        ("holds/<int:pk>/settle/", holds.settle, "hold-settle"),
        ("worklist/", list_of(WorkItem, worklist.WorkItemAdmin), "worklist"),
        ("worklist/<int:pk>/done/", worklist.done, "work-done"),
        # Receipts
        ("receipts/", list_of(Receipt, ReceiptAdmin), "receipts"),
        ("receipts/new/<int:pk>/", receipt_actions.record, "merchant-receipt"),
        ("receipts/<int:pk>/", receipt_page, "receipt"),
        ("receipts/<int:pk>/assign/", assign, "receipt-assign"),
        ("receipts/<int:pk>/unmatch/", receipt_actions.unmatch, "receipt-unmatch"),
        ("receipts/<int:pk>/refunded/", receipt_actions.mark_refunded, "receipt-refunded"),
        ("receipts/<int:pk>/dismiss/", receipt_actions.dismiss, "receipt-dismiss"),
        ("receipts/<int:pk>/reverse/", receipt_actions.reverse, "receipt-reverse"),
        # The ledger
        ("ledger/", list_of(Decision, DecisionAdmin), "ledger"),
        ("ledger/<int:pk>/", decision_page, "decision"),
        ("ledger/<int:pk>/override/", override_decision, "decision-override"),
        # Merchants
        ("merchants/", merchant_settings.merchants_page, "merchants"),
        ("merchants/<int:pk>/", merchant_settings.merchant_page, "merchant"),
        ("merchants/<int:pk>/settings/", merchant_settings.change, "merchant-settings"),
        ("merchants/<int:pk>/agents/", agent_settings.change, "merchant-agents"),
        ("merchants/<int:pk>/send-code/", merchant_settings.send_code, "merchant-send-code"),
        ("merchants/<int:pk>/verify/", merchant_settings.verify, "merchant-verify"),
        ("merchants/<int:pk>/go-live/", merchant_settings.go_live, "merchant-go-live"),
        ("merchants/<int:pk>/member/", merchant_settings.save_member, "merchant-member"),
        ("merchants/<int:pk>/confirm-books/", switches.confirm_books, "merchant-confirm-books"),
        ("merchants/<int:pk>/pause/", switches.pause, "merchant-pause"),
        ("merchants/<int:pk>/resume/", switches.resume, "merchant-resume"),
        ("merchants/<int:pk>/tick/", switches.tick_now, "merchant-tick"),
        ("members/<int:pk>/remove/", merchant_settings.remove_member, "member-remove"),
        # Getting paid
        *payment_settings.PAGES,
        *stripe_account.PAGES,
        *usdc_wallet.PAGES,
        *cheques.PAGES,
        *receipt_files.PAGES,
        *billing.PAGES,
    ]
)

urlpatterns = [
    path("admin/", site.urls),
    path("sign-in/<int:user_id>/<str:token>", sign_in_by_link, name="sign-in"),
]
