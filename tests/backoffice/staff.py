"""A person at the admin, who sees only what the pages show."""

import re
from contextvars import Context
from html import unescape

from django.conf import settings
from django.test import Client
from django.urls import reverse

from accounts.sign_in import sign_in_link


def url(page, thing=None):
    return reverse(f"admin:{page}", args=[] if thing is None else [thing.pk])


class Page:
    def __init__(self, response):
        self.status = response.status_code
        self.html = response.content.decode(errors="replace")  # a download is not text
        self.path = response.request["PATH_INFO"]
        body = self.html.partition("<body")[2]
        self.text = " ".join(unescape(re.sub(r"<[^>]*>", " ", body)).split())

    def __contains__(self, text):
        return text in self.text

    def __repr__(self):
        return f"{self.status} {self.path}: {self.text}"

    @property
    def targets(self):
        """Where its links, forms and buttons lead."""
        return [unescape(to) for to in re.findall(r'(?:href|action)="([^"]*)"', self.html)]

    def offers(self, page, thing=None):
        return url(page, thing) in [target.partition("?")[0] for target in self.targets]

    @property
    def inputs(self):
        """What the browser would send of the inputs that are filled in."""
        tags = re.findall(r'<input type="(?!checkbox|radio)[^>]*>', self.html)
        pairs = (re.search(r'name="([^"]*)" value="([^"]*)"', tag) for tag in tags)
        return {pair[1]: unescape(pair[2]) for pair in pairs if pair}


class Staff:
    def __init__(self, user=None):
        self.user, self.client = user, Client()
        if user:
            user.refresh_from_db()
            self.client.get(sign_in_link(user).removeprefix(settings.DUNWELL_BASE_URL))

    def url(self, page, thing=None):
        return url(page, thing)

    def request(self, method, path, data=None):
        # In an empty context, so that the test's own scope cannot stand in for the request's.
        return Page(Context().run(getattr(self.client, method), path, data, follow=True))

    def open(self, page, thing=None, /, **query):
        return self.request("get", self.url(page, thing), query)

    def post(self, page, thing=None, /, **data):
        return self.request("post", self.url(page, thing), data)
