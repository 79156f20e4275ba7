// A popup closes at any click outside it. What was typed stays in memory, until its tab closes.

/** Restores a form's fields, and keeps them until it is reset. `key` begins with the tab's id. */
export async function keepDraft(form, key) {
  const fields = [...form.querySelectorAll("input, select, textarea")];
  const part = (field) => (field.type === "checkbox" ? "checked" : "value");
  const save = () => chrome.storage.session.set({ [key]: fields.map((field) => field[part(field)]) });
  form.addEventListener("change", save);
  form.addEventListener("input", save);
  form.addEventListener("reset", () => chrome.storage.session.remove(key));
  const { [key]: kept } = await chrome.storage.session.get(key);
  if (!kept || fields.some((field) => field.required && field.value)) return;
  fields.forEach((field, at) => (field[part(field)] = kept[at]));
}
