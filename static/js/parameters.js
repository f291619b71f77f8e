// The analysis form: shows only the inputs that apply to what has been chosen so far.

const form = document.querySelector("form[data-parameters]");
const MOST_COLUMN_SETTINGS = 100;

const ticked = () => [...form.querySelectorAll("[name=markers]:checked, [name=covariates]:checked")].map((box) => box.value);

function show(fieldset, applies) {
  fieldset.hidden = fieldset.disabled = !applies; // a disabled input is not sent
}

function listColumnSettings(holder, columns) {
  holder.state ??= JSON.parse(holder.dataset.perColumn);
  const values = (holder.values ??= new Map(Object.entries(holder.state.values)));
  const rows = holder.querySelector(".settings");
  for (const select of rows.querySelectorAll("select")) values.set(select.column, select.value);
  const numeric = columns.filter((column) => !holder.state.skip.includes(column));
  rows.replaceChildren(
    ...numeric.map((column, index) => {
      const row = holder.querySelector("template").content.cloneNode(true);
      const select = row.querySelector("select");
      row.querySelector("span").textContent = select.column = column;
      row.firstElementChild.hidden = index >= MOST_COLUMN_SETTINGS; // still set by "Set all", and still sent
      select.name = `${holder.dataset.name}:${column}`;
      select.value = values.get(column) ?? "";
      return row;
    }),
  );
  holder.querySelector("[data-more]").hidden = numeric.length <= MOST_COLUMN_SETTINGS;
  holder.hidden = !numeric.length;
}

function update() {
  const columns = ticked();
  for (const fieldset of form.querySelectorAll("[data-when]")) {
    const needs = Object.entries(JSON.parse(fieldset.dataset.when));
    show(fieldset, needs.every(([name, value]) => form.elements[name].value === value));
  }
  for (const fieldset of form.querySelectorAll("[data-when-ticked]")) show(fieldset, columns.includes(fieldset.dataset.whenTicked));
  for (const holder of form.querySelectorAll("[data-per-column]")) listColumnSettings(holder, columns);
  for (const holder of form.querySelectorAll("[data-needs-rows]")) holder.hidden = !holder.querySelector("[data-when-ticked]:not([hidden])");
}

form.addEventListener("change", (event) => {
  if (!event.target.closest("[data-per-column]")) update();
});

form.addEventListener("input", ({ target }) => {
  if (!target.matches("[data-filter]")) return;
  const words = target.value.toLowerCase();
  for (const label of target.closest("fieldset").querySelectorAll(".ticks label")) {
    label.hidden = !label.textContent.toLowerCase().includes(words);
  }
});

form.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && event.target.matches("[data-filter]")) event.preventDefault();
});

form.addEventListener("click", ({ target }) => {
  const fieldset = target.closest("fieldset");
  if (target.matches("[data-tick]")) {
    for (const box of fieldset.querySelectorAll(".ticks label:not([hidden]) input")) box.checked = target.dataset.tick === "all";
    update();
  } else if (target.matches("[data-set-all]")) {
    const markers = new Set(new FormData(form).getAll("markers"));
    for (const select of fieldset.querySelectorAll("select")) if (markers.has(select.column)) select.value = target.dataset.setAll;
  }
});

update();
