// The menu on a phone, keyboard shortcuts, and signs of waiting. Every page works without it.
const body = document.body;

const opener = document.querySelector(".opener");
if (opener) {
  body.classList.add("has-menu-button");
  opener.addEventListener("click", () => {
    opener.setAttribute("aria-expanded", body.classList.toggle("menu-is-open"));
  });
}

document.addEventListener("click", (event) => {
  for (const open of document.querySelectorAll(".dropdown[open]")) open.open = open.contains(event.target);
});

for (const form of document.querySelectorAll("[data-submit-on-change]")) {
  form.addEventListener("change", (event) => event.target.matches("select") && form.requestSubmit());
}

// A download never replaces the page, so the sign of waiting ends by itself.
let timer;
function showWaiting(isWaiting) {
  body.classList.toggle("is-waiting", isWaiting);
  clearTimeout(timer);
  if (isWaiting) timer = setTimeout(showWaiting, 15000, false);
}
document.addEventListener("submit", (event) => event.defaultPrevented || showWaiting(true));
window.addEventListener("pageshow", () => showWaiting(false));
body.addEventListener("htmx:beforeRequest", (event) => showWaiting(!!event.detail.requestConfig.triggeringEvent));
body.addEventListener("htmx:afterRequest", (event) => {
  showWaiting(false);
  const wasReplaced = event.detail.xhr.readyState === 0;
  document.querySelector(".trouble").hidden = event.detail.successful || wasReplaced;
});

function moveAlongRows(step) {
  const rows = [...document.querySelectorAll(".results tbody tr")];
  const index = rows.indexOf(document.activeElement.closest("tr"));
  const row = rows[Math.min(Math.max(index + step, 0), rows.length - 1)];
  row?.querySelector("a")?.focus();
}

document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") {
    for (const open of document.querySelectorAll(".dropdown[open]")) open.open = false;
  }
  const isTyping = event.target.matches("input:not([type=checkbox]), textarea, select");
  // A key that is held down must not approve one draft after another.
  const isRepeat = event.repeat && !"jk".includes(event.key);
  if (isTyping || isRepeat || event.ctrlKey || event.metaKey || event.altKey) return;
  const control = [...document.querySelectorAll("[aria-keyshortcuts]")].find(
    (element) => element.getAttribute("aria-keyshortcuts") === event.key,
  );
  if (control?.matches("input")) control.focus();
  else if (control) control.click();
  else if (event.key === "j" || event.key === "k") moveAlongRows(event.key === "j" ? 1 : -1);
  else if (event.key === "x") event.target.closest("tr")?.querySelector(".action-select")?.click();
  else return;
  event.preventDefault();
});
