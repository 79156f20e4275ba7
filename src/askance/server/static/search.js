// Enter searches, as in any search box. Shift and Enter starts a new line.
const box = document.getElementById("text");

box.enterKeyHint = "search";
box.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && !event.shiftKey && !event.isComposing) {
    event.preventDefault();
    box.form.requestSubmit();
  }
});

// The service keeps no message, so this tab's history holds what Back is to show.
const results = document.getElementById("results");

if (results.childElementCount) {
  history.replaceState({ results: results.innerHTML, text: box.value }, "");
} else if (history.state?.results) {
  results.innerHTML = history.state.results;
  box.value = history.state.text;
}
