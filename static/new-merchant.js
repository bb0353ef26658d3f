// Guesses the time zone, from that the country, and from that the currency.
const form = document.querySelector("[data-guesses]");
const { countryOf, currencyOf } = JSON.parse(form.dataset.guesses);
const { timezone, country, currency } = form.elements;

function guess(select, value) {
  if (!value || ![...select.options].some((option) => option.value === value)) return;
  select.value = value;
  select.dispatchEvent(new Event("change"));
}

timezone.addEventListener("change", () => guess(country, countryOf[timezone.value]));
country.addEventListener("change", () => guess(currency, currencyOf[country.value]));
if (!timezone.value) guess(timezone, Intl.DateTimeFormat().resolvedOptions().timeZone);
