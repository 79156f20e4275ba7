// Redraws the forums as topics are ticked. Without it, the form's button does the same.
const form = document.getElementById("topics");
let latest;

form.classList.add("live");
form.addEventListener("change", async () => {
  const url = (latest = `/sift?${new URLSearchParams(new FormData(form))}`);
  try {
    const html = await (await fetch(url)).text();
    if (url !== latest) return; // A later tick has overtaken this one.
    const page = new DOMParser().parseFromString(html, "text/html");
    for (const id of ["outcome", "forums"]) {
      document.getElementById(id).replaceChildren(...page.getElementById(id).childNodes);
    }
    history.replaceState(null, "", url);
  } catch {
    location.assign(url); // The session may have ended, which the whole page will say.
  }
});
