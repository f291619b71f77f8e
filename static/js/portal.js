// Small behaviours that any page may ask for with a data attribute.

document.addEventListener("keydown", (event) => {
  const search = document.querySelector("[role=search] input");
  if (event.key === "/" && search && !event.target.closest("input, textarea, select")) {
    event.preventDefault();
    search.focus();
  }
});

document.addEventListener("change", (event) => {
  if (!event.target.closest("[data-submit-on-change]")) return;
  const busy = event.target.form.querySelector("[data-busy-text]");
  if (busy) busy.textContent = busy.dataset.busyText;
  event.target.form.requestSubmit();
});

document.addEventListener("click", (event) => {
  const question = event.target.closest("[data-confirm]")?.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});

// A double click must not ask for the same work twice.
document.addEventListener("submit", (event) => {
  const form = event.target;
  if (form.method !== "post" || event.defaultPrevented) return;
  if (Date.now() - (form.submittedAt ?? 0) < 1500) event.preventDefault();
  else form.submittedAt = Date.now();
});

document.querySelector("[data-focus], [aria-invalid=true]")?.focus();
