// Uploads as soon as files are chosen or dropped, and turns away what is too large beforehand.
const upload = document.querySelector("#upload");
if (upload) {
  const [zone, input, refusal, uploading] = [".drop", "[type=file]", "[data-refusal]", "[data-uploading]"].map(
    (selector) => upload.querySelector(selector),
  );
  upload.classList.add("has-script");
  for (const type of ["dragenter", "dragleave", "drop"]) {
    input.addEventListener(type, () => zone.classList.toggle("is-over", type === "dragenter"));
  }
  input.addEventListener("change", () => {
    const files = [...input.files];
    const tooLarge = files.find((file) => file.size > Number(upload.dataset.mostBytes));
    const areTooMany = files.length > Number(upload.dataset.mostFiles);
    refusal.textContent = tooLarge ? `${tooLarge.name} is too large.` : "That is too many files at once.";
    refusal.hidden = !tooLarge && !areTooMany;
    if (!refusal.hidden || !files.length) return;
    uploading.hidden = false;
    upload.requestSubmit();
  });
  window.addEventListener("pageshow", (event) => {
    if (!event.persisted) return;
    uploading.hidden = true;
    upload.reset();
  });
}
