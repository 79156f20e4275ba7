// Enter searches, as in any search box. Shift and Enter starts a new line.
const box = document.getElementById("text");

box.enterKeyHint = "search";
box.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && !event.shiftKey && !event.isComposing) {
    event.preventDefault();
    box.form.requestSubmit();
  }
});
