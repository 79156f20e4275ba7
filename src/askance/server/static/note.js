// Shows a note's concepts as it is typed. The writer's corrections are kept apart from what the
// server read, so no reply can undo one.
import { restoredValues, save } from "./forms.js";

const [note, panel, list, status, other, accept, template] = [
  "note", "reading", "reading-list", "reading-status", "other-concept", "accept", "concept-row",
].map((id) => document.getElementById(id));
const PAUSE_MS = 300;
const labels = new Map([...other.options].slice(1).map((option) => [option.value, option.text]));
const [added, removed] = ["added", "removed"].map((field) => {
  const ids = restoredValues(note.form, field) ?? JSON.parse(panel.dataset[field]);
  return new Set(ids.filter((id) => labels.has(id)));
});
const rows = new Map();
let quotes = new Map();
let edits = 0;
let timer;

const shown = () => new Set([...quotes.keys(), ...added]);
const kept = () => [...shown()].filter((id) => !removed.has(id));

function announce(words) {
  if (status.textContent !== words) status.textContent = words;
}

// Rows are changed in place, so that the one with the focus keeps it.
function draw() {
  const ids = shown();
  for (const [id, row] of rows) {
    if (ids.has(id)) continue;
    row.remove();
    rows.delete(id);
  }
  for (const id of ids) {
    if (!rows.has(id)) rows.set(id, list.appendChild(template.content.children[0].cloneNode(true)));
    const row = rows.get(id);
    Object.assign(row.querySelector("input"), { value: id, checked: !removed.has(id) });
    row.querySelector("strong").textContent = labels.get(id);
    row.querySelector(".muted").textContent = quotes.has(id) ? `“${quotes.get(id)}”` : "added by you";
  }
}

function correct(id, isSaid) {
  removed[isSaid ? "delete" : "add"](id);
  if (isSaid && !quotes.has(id)) added.add(id);
  accept.checked = true;
  draw();
  save(note.form);
  announce(`${isSaid ? "Added" : "Removed"}: ${labels.get(id)}.`);
}

async function conceptsIn(text) {
  if (!text.trim()) return new Map();
  const reply = await fetch("/api/v1/concepts/read", {
    method: "POST",
    headers: { "Content-Type": "application/json", "X-CSRF-Token": note.form.elements.csrf.value },
    body: JSON.stringify({ text }),
  });
  if (!reply.ok) throw new Error(reply.statusText);
  const { concepts } = await reply.json();
  return new Map(concepts.map(({ id, quote }) => [id, quote]));
}

async function read() {
  const edit = edits;
  const found = await conceptsIn(note.value).catch(() => null);
  if (edit !== edits) return;
  const before = kept().sort().join();
  quotes = found ?? quotes;
  if (kept().sort().join() !== before) accept.checked = false;
  draw();
  const said = kept().map((id) => labels.get(id)).join("; ");
  if (!found) announce("Your note cannot be read just now. You can still save it.");
  else announce(said ? `Understood: ${said}. Untick any that is wrong.` : "Nothing recognised yet.");
}

note.addEventListener("input", () => {
  edits += 1;
  panel.hidden = false;
  accept.checked = false; // What they went over was another text.
  clearTimeout(timer);
  timer = setTimeout(read, PAUSE_MS);
});
list.addEventListener("change", ({ target }) => correct(target.value, target.checked));
document.getElementById("add-concept").addEventListener("click", () => {
  if (other.value) correct(other.value, true);
  other.value = "";
});
note.form.addEventListener("formdata", ({ formData }) => {
  for (const id of added) formData.append("added", id);
  for (const id of removed) formData.append("removed", id);
});

if (note.value) {
  panel.hidden = false;
  read();
}
