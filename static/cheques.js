// The cheque form: Enter moves on, a new row is always waiting, and the total keeps up.
const form = document.getElementById("cheques");
if (form) {
  const list = form.querySelector("[data-rows]");
  const more = form.querySelector("[data-more]");
  const typed = (row) => [...row.querySelectorAll(".cell input")];
  const isFilled = (row) => typed(row).some((input) => input.value);

  const addRow = () => {
    const count = list.children.length;
    if (count >= Number(list.dataset.most)) return;
    const row = list.lastElementChild.cloneNode(true);
    row.querySelectorAll("[data-remark]").forEach((remark) => remark.remove());
    for (const input of typed(row)) {
      input.name = input.name.replace(/\d+$/, count);
      input.value = "";
      for (const name of ["id", "value", "aria-invalid", "aria-describedby", "autofocus"]) {
        input.removeAttribute(name);
      }
      input.ariaLabel = input.ariaLabel.replace(/\d+$/, count + 1);
    }
    list.append(row);
  };

  const update = () => {
    if (isFilled(list.lastElementChild)) addRow();
    const rows = [...list.children].filter(isFilled);
    // In thousandths, so that no currency's coins are rounded.
    const value = (input) => Math.round(Number(input.value) * 1000);
    const total = rows.reduce((sum, row) => sum + value(row.querySelector("[name^=amount_]")), 0);
    const spell = (amount) =>
      (amount / 1000).toLocaleString("en-US", { minimumFractionDigits: 2 });
    const control = form.elements.control_total;
    const gap = control.value ? value(control) - total : 0;
    form.querySelector("[data-total]").textContent =
      `${rows.length} ${rows.length === 1 ? "cheque" : "cheques"}, ${spell(total)}` +
      (gap ? ` (${spell(Math.abs(gap))} ${gap > 0 ? "under" : "over"} the slip)` : "");
  };

  form.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.isComposing || !event.target.matches("input")) return;
    event.preventDefault();
    if (event.ctrlKey || event.metaKey) return form.requestSubmit();
    const inputs = [...form.querySelectorAll("input:not([type=hidden])")];
    inputs[inputs.indexOf(event.target) + (event.shiftKey ? -1 : 1)]?.focus();
  });
  form.addEventListener("input", update);
  more.addEventListener("click", () => {
    for (let n = 0; n < 5; n++) addRow();
  });
  update();
  (form.querySelector("[aria-invalid]") ?? list.querySelector("input")).focus();
}
