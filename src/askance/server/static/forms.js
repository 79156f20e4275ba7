// Keeps what is typed in a form until the service has taken it, and lets Back return to a page that
// answered a form. Drafts live in this tab alone, for one member, and go when that member signs out.
const { member, address } = document.body.dataset;
const TEXTS = "textarea, input:is(:not([type]), [type=text], [type=email])";
const SUBJECTS = ["site", "name", "key", "word"]; // They tell apart forms with the same action.
const forms = [...document.querySelectorAll("main form[method=post]:not([role=search], .again)")].filter(
  (form) => member && form.querySelector(TEXTS) && !form.querySelector("[type=password]"),
);
const restored = new Map();
let drafts = {};

// A field named "action" hides the form's property of that name.
const pathOf = (form) => new URL(form.getAttribute("action"), location).pathname;
const controlsOf = (form) =>
  form.querySelectorAll(":is(input, select, textarea)[name]:not([type=hidden], [type=file], [readonly])");

function keyOf(form) {
  if (form.dataset.subject) return form.dataset.subject;
  const subjects = [...form.querySelectorAll("input")].filter(({ name }) => SUBJECTS.includes(name));
  return JSON.stringify([pathOf(form), ...subjects.map((input) => input.defaultValue)]);
}

function store() {
  try {
    sessionStorage.setItem("drafts", JSON.stringify({ member, drafts }));
  } catch {
    // Storage is full or forbidden. A failure's page still shows the text.
  }
}

function load() {
  const sent = decodeURIComponent(document.cookie.match(/\baskance_sent=([^;]*)/)?.[1] ?? "");
  const stored = JSON.parse(sessionStorage.getItem("drafts"));
  const own = Object.entries(stored?.member === member ? stored.drafts : {});
  drafts = Object.fromEntries(own.filter(([, draft]) => draft.id !== sent));
  store();
}

export function save(form) {
  const fields = [...new FormData(form)].filter(([name, value]) => name !== "csrf" && typeof value === "string");
  const isBlank = [...form.querySelectorAll(TEXTS)].every((field) => !field.value.trim());
  if (isBlank) delete drafts[keyOf(form)];
  else drafts[keyOf(form)] = { id: form.elements.once.value + pathOf(form), fields };
  store();
}

// The values of one field in the draft that was restored, if one was.
export function restoredValues(form, field) {
  return restored.get(form)?.filter(([name]) => name === field).map(([, value]) => value);
}

function restore(form, fields) {
  restored.set(form, fields);
  let isChanged = false;
  for (const control of controlsOf(form)) {
    const values = restoredValues(form, control.name);
    const isBox = control.matches("[type=checkbox], [type=radio]");
    const [property, wanted] = isBox ? ["checked", values.includes(control.value)] : ["value", values[0]];
    const isGivenByLink = wanted === "" && control.matches("input"); // Such as the expert to ask.
    if (wanted === undefined || isGivenByLink || control[property] === wanted) continue;
    control[property] = wanted;
    isChanged = true;
  }
  drafts[keyOf(form)].id = form.elements.once.value + pathOf(form);
  store();
  if (!isChanged) return;
  const remark = document.getElementById("restored").content.children[0].cloneNode(true);
  remark.querySelector("button").addEventListener("click", () => {
    delete drafts[keyOf(form)];
    store();
    form.reset();
    location.reload();
  });
  [...form.querySelectorAll(TEXTS)].at(-1).after(remark);
  form.closest("details")?.setAttribute("open", "");
}

// From here on, Back and reload ask for that address instead of sending the form again.
if (address) history.replaceState(history.state, "", address);
document.addEventListener("formdata", ({ target, formData }) => {
  if (target.matches("[method=post]")) formData.set("scripted", "yes");
});
for (const part of document.querySelectorAll(".without-scripts")) part.remove();
for (const button of document.querySelectorAll("[data-carries-draft]")) button.removeAttribute("form");

try {
  if (member) load();
  else if (sessionStorage.getItem("drafts")) document.getElementById("return")?.removeAttribute("target");
} catch {
  // As above.
}
for (const form of forms) {
  form.setAttribute("autocomplete", "off"); // Or Back would refill it for whoever is signed in by then.
  if (drafts[keyOf(form)]) restore(form, drafts[keyOf(form)].fields);
  form.addEventListener("input", () => save(form));
}
document.addEventListener("submit", ({ target }) => {
  if (["/signout", "/account/erase"].includes(pathOf(target))) sessionStorage.removeItem("drafts");
});
// A page that Back brings out of memory must not write its old drafts over newer ones.
addEventListener("pageshow", ({ persisted }) => persisted && member && load());
