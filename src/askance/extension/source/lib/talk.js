// The popup's rating, notes and questions.

import { $, action, element, say } from "./page.js";

const TYPING_PAUSE_MS = 300;
const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

export async function showRating(view) {
  const { count, mean, mine } = await view.ask("GET", "/ratings", { query: { site: view.site } });
  $("rating").textContent = count ? `${mean.toFixed(1)} of 5, from ${counted(count, "rating")}` : "No ratings yet";
  for (const stars of [1, 2, 3, 4, 5]) {
    const button = $("stars").children[stars - 1] ?? $("stars").appendChild(element("button", {}));
    button.textContent = stars <= mine ? "★" : "☆";
    button.ariaLabel = counted(stars, "star");
    button.ariaPressed = String(stars === mine);
    button.onclick = action(async () => {
      await view.ask("PUT", "/ratings", { body: { site: view.site, stars } });
      await Promise.all([showRating(view), view.check()]);
    });
  }
}

function post(item, ...more) {
  const marks = [item.edited && "edited", item.private && "private"].filter(Boolean);
  const facts = [new Date(item.created).toLocaleDateString(), ...marks];
  return element(
    "li",
    {},
    element("p", { className: "muted" }, element("bdi", {}, item.author), ` · ${facts.join(" · ")}`),
    element("p", { className: "user-text", dir: "auto" }, item.text),
    ...more,
  );
}

/** Fills a list with its newest page, or adds the page from `before`. */
async function showPage(view, name, draw, before) {
  const query = { site: view.site, ...(before && { before }) };
  const { items, next } = await view.ask("GET", `/${name}`, { query });
  if (before) $(name).lastChild.remove();
  else $(name).replaceChildren();
  $(name).append(...items.map(draw));
  if (!$(name).children.length) $(name).append(element("li", { className: "muted" }, `No ${name} yet`));
  if (next) {
    const onclick = action(() => showPage(view, name, draw, next));
    $(name).append(element("li", {}, element("button", { className: "link", onclick }, `Older ${name}`)));
  }
}

export const showNotes = (view) => showPage(view, "notes", (note) => post(note));

export function showQuestions(view) {
  return showPage(view, "questions", (question) => {
    const answers = element("ul", { className: "answers" }, ...question.answers.map((each) => post(each)));
    const text = element("input", { className: "grow", ariaLabel: "Your answer", placeholder: "Your answer", dir: "auto", required: true });
    const onsubmit = action(async () => {
      const answer = await view.ask("POST", `/questions/${question.id}/answers`, { body: { text: text.value } });
      answers.append(post(answer));
      form.reset();
    });
    const row = element("div", { className: "row" }, text, element("button", {}, "Answer"));
    const form = element("form", { onsubmit }, row);
    view.keep(form, `answer-${question.id}`);
    const href = `${view.server}/questions/${question.id}`;
    const earlier = question.earlier_answers && element("a", { href, target: "_blank" }, "Earlier answers");
    return post(question, earlier, answers, view.token && form);
  });
}

export function offerQuestions(view) {
  view.keep($("question-form"), "question");
  $("question-form").onsubmit = action(async () => {
    await view.ask("POST", "/questions", { body: { site: view.site, text: $("question").value } });
    $("question-form").reset();
    await showQuestions(view);
  });
}

export async function offerNotes(view) {
  const labels = new Map();
  const corrections = new Map(); // Whether the writer wants a concept, whatever was read.
  let read = [];
  let pause;
  const shown = () => [...new Set([...read, ...corrections.keys()])];
  const isWanted = (id) => corrections.get(id) ?? true;

  function chip(id) {
    const button = element("button", { type: "button", className: "chip" }, labels.get(id) ?? id);
    button.title = "Press to remove or restore";
    button.ariaPressed = String(isWanted(id));
    button.onclick = () => {
      corrections.set(id, !isWanted(id));
      button.ariaPressed = String(isWanted(id));
    };
    return button;
  }
  const draw = () => $("concepts").replaceChildren(...shown().map(chip));

  async function readConcepts() {
    const text = $("note").value;
    const found = text.trim() ? (await view.ask("POST", "/concepts/read", { body: { text } })).concepts : [];
    if (text !== $("note").value) return;
    read = found.map(({ id }) => id);
    draw();
  }

  $("note").oninput = () => {
    clearTimeout(pause);
    pause = setTimeout(() => readConcepts().catch((error) => say(error.message, true)), TYPING_PAUSE_MS);
  };
  $("add-concept").onchange = ({ target }) => {
    if (target.value) corrections.set(target.value, true);
    target.value = "";
    draw();
  };
  $("note-form").onsubmit = action(async () => {
    clearTimeout(pause);
    // Concepts count as the writer's own labels only if the writer went over them.
    if (corrections.size) await readConcepts();
    const body = {
      site: view.site,
      text: $("note").value,
      category: $("category").value || null,
      private: $("private").checked,
      concepts: corrections.size ? shown().filter(isWanted) : null,
    };
    await view.ask("POST", "/notes", { body });
    $("note-form").reset();
    corrections.clear();
    await Promise.all([readConcepts(), showNotes(view), view.check()]);
    say("Your note is saved.");
  });

  const [concepts, categories] = await Promise.all([view.ask("GET", "/concepts"), view.ask("GET", "/categories")]);
  for (const { id, label } of concepts) labels.set(id, label);
  $("add-concept").append(...concepts.map(({ id, label }) => new Option(label, id)));
  $("category").append(...categories.map(({ id, label }) => new Option(label, id)));
  await view.keep($("note-form"), "note");
  await readConcepts();
}
