// Keeps the sum in step with the ticks. The server works it out again, so the page needs no script.
const form = document.getElementById("statement");
const shown = document.getElementById("to-pay");
const reference = document.getElementById("reference");
const { currency, decimals, credit } = form.dataset;
const money = new Intl.NumberFormat(document.documentElement.lang, {
  style: "currency",
  currency,
  maximumFractionDigits: Number(decimals),
});

function update() {
  const ticked = [...form.querySelectorAll("[name=invoices]:checked")].map((box) => box.dataset);
  const minor = ticked.reduce((sum, line) => sum + Number(line.amount), Number(credit));
  const typed = form.elements.amount?.valueAsNumber;
  shown.value = money.format(typed || Math.max(minor, 0) / 10 ** decimals);
  if (reference) {
    const numbers = ticked.map((line) => line.number).filter(Boolean);
    reference.textContent = (numbers.length <= 8 && numbers.join(" ")) || reference.dataset.otherwise;
  }
}

if (shown) {
  form.addEventListener("input", update);
  // Going back restores the ticks, but not the sum.
  window.addEventListener("pageshow", () => {
    const isAsServed = [...form.querySelectorAll("input")].every(
      (input) => input.checked === input.defaultChecked && input.value === input.defaultValue,
    );
    if (!isAsServed) update();
  });
}
