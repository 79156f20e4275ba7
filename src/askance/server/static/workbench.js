// Keys for the workbench. Each does what a click on the control that shows it would do.
const concepts = [...document.querySelectorAll("input[name=concept]")];
const width = String(concepts.length).length;
const option = document.getElementById("shortcuts");
const wanted = option.querySelector("input");
let digits = "";

option.hidden = false;
wanted.checked = localStorage.getItem("shortcuts") !== "off";
wanted.addEventListener("change", () => localStorage.setItem("shortcuts", wanted.checked ? "on" : "off"));

function controlFor(key) {
  if (!/^\d$/.test(key)) {
    digits = "";
    return [...document.querySelectorAll("[data-key]")].find((control) => control.dataset.key === key);
  }
  digits += key;
  if (digits.length < width) return undefined;
  const number = Number(digits);
  digits = "";
  return concepts[number - 1];
}

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (key === "Escape") target.blur();
  const isTyping = target.matches("select, textarea, input:not([type=checkbox], [type=radio])");
  const hasOwnEnter = key === "Enter" && target.matches("a, button, summary");
  const isModified = event.ctrlKey || event.metaKey || event.altKey;
  if (!wanted.checked || isTyping || hasOwnEnter || isModified || event.repeat) return;
  const control = controlFor(key);
  if (!control) return;
  event.preventDefault();
  if (control.id === "new") control.focus();
  else control.click();
});
