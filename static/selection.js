// Keeps the approval queue's tick boxes, count and buttons in step.
const form = document.getElementById("selection");
if (form) {
  const rows = [...form.querySelectorAll(".action-select")];
  const wholePage = form.querySelector("[data-whole-page]");
  const everyPage = form.elements.select_across;

  const update = (changed) => {
    if (changed && !rows.includes(changed)) {
      for (const row of rows) row.checked = changed.checked;
    }
    const count = rows.filter((row) => row.checked).length;
    wholePage.checked = count > 0 && count === rows.length;
    wholePage.indeterminate = count > 0 && count < rows.length;
    if (everyPage && !wholePage.checked) everyPage.checked = false;
    const label = everyPage?.checked ? "All selected" : count ? `${count} selected` : "Select all";
    form.querySelector("[data-count]").textContent = label;
    for (const button of form.querySelectorAll("[name=action]")) button.disabled = count === 0;
  };
  form.addEventListener("change", (event) => update(event.target));
  window.addEventListener("pageshow", () => update());
}
